import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import plateau.Model;
import plateau.Options;
import plateau.Table;

/** Fits a model on the driver, then lets the cluster bootstrap it and score patients with it. */
public final class ColonTrial {
  private static final String NEW_PATIENTS =
      "VALUES ('Observation', 63), ('Treatment', 63), ('Treatment', NULL), ('Placebo', 63)"
          + " AS patients(arm, age)";

  private ColonTrial() {}

  public static void main(String[] args) throws IOException {
    String csv = Files.readString(Path.of(args[0]));
    try (SparkSession spark = SparkSession.builder().appName("Colon trial").getOrCreate();
        Table trial = Table.parseCsv(csv);
        Options options = new Options().setIncidence("arm + age").setLatency("arm");
        Model fitted = Model.fit(trial, options);
        Model model =
            SparkBootstrap.bootstrap(spark, fitted, csv, Map.of("stratify", "event"), 200, 50)) {
      System.out.println(model.summary());

      Dataset<Row> patients = spark.sql(NEW_PATIENTS);
      SparkScoring.score(patients, model, Map.of("quantity", "survival", "times", "1826"))
          .select("arm", "age", "prediction.*")
          .drop("probability") // only quantiles have one
          .show(false);
    }
  }
}
