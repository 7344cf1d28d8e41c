import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import plateau.Model;
import plateau.Options;
import plateau.PlateauOptionException;
import plateau.Prediction;
import plateau.RowStatus;
import plateau.Table;

/** The Spark example gives one process's numbers, to the last bit, from several processes. */
public final class SameNumbers {
  /** Four partitions, each of a full batch and a short one. */
  private static final int PARTITIONS = 4;
  private static final int PATIENTS = PARTITIONS * (SparkScoring.BATCH_ROWS + 7);

  private final SparkSession spark;

  private SameNumbers(SparkSession spark) {
    this.spark = spark;
  }

  public static void main(String[] args) throws IOException {
    Executors executors = new Executors();
    try (SparkSession spark = SparkSession.builder().appName("Same numbers").getOrCreate()) {
      spark.sparkContext().addSparkListener(executors);
      SameNumbers test = new SameNumbers(spark);
      test.scoring();
      test.bootstraps();
    }
    for (String job : List.of("survival", "stratified")) {
      Set<String> used = executors.of(job);
      check(used.size() > 1 && !used.contains("driver"), job + ": ran on executors " + used);
    }
  }

  private void scoring() {
    try (Table trial = Table.readCsv("examples/colon.csv");
        Options options = options(Map.of("incidence", "arm + age", "latency", "arm"));
        Model model = Model.fit(trial, options);
        Model noCovariates = Model.fit(trial)) {
      Map<String, String> survival = Map.of("quantity", "survival", "times", "365, 1826");
      List<Prediction> all = samePredictions("survival", model, survival, PATIENTS);
      check(all.stream().map(Prediction::status).toList().containsAll(List.of(RowStatus.OK,
              RowStatus.OUTSIDE_RANGE, RowStatus.MISSING_VALUE, RowStatus.UNKNOWN_LEVEL)),
          "survival: includes gaps, unknown levels and extreme ages");
      check(all.stream().anyMatch(p -> p.lower() < p.upper()), "survival: includes intervals");
      samePredictions("quantiles", model, Map.of("quantity", "quantile"), 40);
      samePredictions("empty partitions", model, Map.of(), 1);
      samePredictions("no covariates", noCovariates, Map.of(), 40);

      Dataset<Row> one = spark.sql("SELECT 'Treatment' AS arm, 63 AS age");
      refuses("an average, which would be each batch's own", PlateauOptionException.class,
          () -> SparkScoring.score(one, model, Map.of("average", "true")));
      refuses("an absent column", IllegalArgumentException.class,
          () -> SparkScoring.score(one.drop("age"), model, Map.of()));
    }
  }

  private List<Prediction> samePredictions(
      String name, Model model, Map<String, String> settings, int count) {
    String[] someArms = {"Observation", "Treatment", null, "Treatment", "Placebo"};
    String[] arms = new String[count];
    double[] ages = new double[count];
    Arrays.setAll(arms, i -> someArms[i % someArms.length]);
    Arrays.setAll(ages, i -> i % 11 == 0 ? Double.NaN : 10 + i % 613 / 7.0);
    List<Row> rows =
        IntStream.range(0, count)
            .mapToObj(i -> RowFactory.create(i, arms[i], orNull(ages[i])))
            .toList();

    // With no shuffle, the only tasks of this job are those that score.
    spark.sparkContext().setJobDescription(name);
    Dataset<Row> patients =
        spark.createDataFrame(
            JavaSparkContext.fromSparkContext(spark.sparkContext()).parallelize(rows, PARTITIONS),
            StructType.fromDDL("id int, arm string, age double"));
    List<Row> found = SparkScoring.score(patients, model, settings).collectAsList();

    try (Table table = new Table().addText("arm", arms).addNumbers("age", ages);
        Options options = options(settings)) {
      List<Prediction> predictions = model.predictions(table, options);
      List<Row> expected = new ArrayList<>();
      for (Prediction p : predictions) {
        int i = p.row() - 1;
        expected.add(RowFactory.create(i, arms[i], orNull(ages[i]),
            RowFactory.create(orNull(p.time()), orNull(p.probability()), orNull(p.estimate()),
                orNull(p.lower()), orNull(p.upper()), p.status().name(), p.detail())));
      }
      check(found.size() >= count && found.equals(expected),
          name + ": the same predictions, " + found.size() + " in all");
      return predictions;
    }
  }

  private void bootstraps() throws IOException {
    String colon = Files.readString(Path.of("examples/colon.csv"));
    sameBootstrap("stratified", colon, Map.of("incidence", "arm + age", "latency", "arm"),
        Map.of("seed", "7", "stratify", "event"));
    // Here the predictions' intervals come from the replicates too.
    sameBootstrap("clustered", Files.readString(Path.of("examples/regions.csv")),
        Map.of("incidence", "arm", "latency", "age"), Map.of("cluster", "region"));
    // So few patients that some estimates are infinite, and must travel as such.
    String few = String.join("\n", colon.lines().limit(25).toList());
    List<String> statuses = sameBootstrap("small", few, Map.of("incidence", "arm + sex"), Map.of());
    check(statuses.contains("diverged"), "small: includes replicates that diverged");
  }

  /** Gives the replicates' statuses. */
  private List<String> sameBootstrap(
      String name, String csv, Map<String, String> formulas, Map<String, String> scheme) {
    int replicates = 75; // which leaves a short last range
    spark.sparkContext().setJobDescription(name);
    try (Table data = Table.parseCsv(csv);
        Options plain = options(formulas);
        Options resampled = options(formulas).setBootstrap(replicates)) {
      scheme.forEach(resampled::set);
      try (Model fitted = Model.fit(data, plain);
          Model expected = Model.fit(data, resampled);
          Model found = SparkBootstrap.bootstrap(spark, fitted, csv, scheme, replicates, 10);
          Options survival = options(Map.of("quantity", "survival", "times", "2, 365"));
          Table drawn = found.table("replicates")) {
        for (String table : List.of("replicates", "coefficients", "cure_fraction", "covariance")) {
          check(inFull(found.table(table)).equals(inFull(expected.table(table))),
              name + ": the same " + table);
        }
        check(found.predictions(data, survival).equals(expected.predictions(data, survival)),
            name + ": the same predictions");
        return List.of(drawn.texts("status"));
      }
    }
  }

  /** Unlike a task's options, these leave every core in use. */
  private static Options options(Map<String, String> settings) {
    Options options = new Options();
    settings.forEach(options::set);
    return options;
  }

  private static String inFull(Table table) {
    try (table) {
      return table.format("csv");
    }
  }

  private static Double orNull(double value) {
    return Double.isNaN(value) ? null : value;
  }

  private static void refuses(String what, Class<? extends Exception> expected, Runnable call) {
    RuntimeException thrown = null;
    try {
      call.run();
    } catch (RuntimeException e) {
      thrown = e;
    }
    check(expected.isInstance(thrown), "refuses " + what);
  }

  private static void check(boolean holds, String claim) {
    if (!holds) {
      throw new AssertionError("Not so: " + claim);
    }
    System.out.println("ok  " + claim);
  }
}
