import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.TaskCompletionListener;
import plateau.Model;
import plateau.NativeObject;
import plateau.Options;
import plateau.Prediction;
import plateau.Scorer;
import plateau.Table;

/** Scores a DataFrame with a broadcast model. */
public final class SparkScoring {
  /** Enough rows to make a native call cheap, without holding a whole partition in memory. */
  static final int BATCH_ROWS = 4096;

  private static final StructType PREDICTION =
      StructType.fromDDL(
          "time double, probability double, estimate double, lower double, upper double,"
              + " status string, detail string");

  private SparkScoring() {}

  /** Gives every patient once for each time in the settings, with a new column, "prediction". */
  public static Dataset<Row> score(
      Dataset<Row> patients, Model model, Map<String, String> settings) {
    List<StructField> inputs = inputs(patients.schema(), model, settings);
    // As text, so that each task owns its copy of the model and can close it.
    Broadcast<String> savedModel =
        JavaSparkContext.fromSparkContext(patients.sparkSession().sparkContext())
            .broadcast(model.saveToText());

    MapPartitionsFunction<Row, Row> scorePartition =
        rows -> {
          Model copy = closedWithTask(Model.loadFromText(savedModel.value()));
          Options options = closedWithTask(TaskOptions.from(settings));
          return Stream.generate(() -> nextBatch(rows))
              .takeWhile(batch -> !batch.isEmpty())
              .flatMap(batch -> scoreBatch(batch, inputs, copy, options))
              .iterator();
        };
    return patients.mapPartitions(
        scorePartition, Encoders.row(patients.schema().add("prediction", PREDICTION)));
  }

  /** Runs on the driver, so a wrong option or an absent column fails before any task starts. */
  private static List<StructField> inputs(
      StructType schema, Model model, Map<String, String> settings) {
    try (Options options = TaskOptions.from(settings);
        Scorer scorer = new Scorer(model, options)) {
      return Stream.of(scorer.inputNames()).map(schema::apply).toList();
    }
  }

  /** Spark reads a partition's results after its function returns: too late for a try block. */
  private static <T extends NativeObject> T closedWithTask(T handle) {
    TaskCompletionListener close = task -> handle.close();
    TaskContext.get().addTaskCompletionListener(close);
    return handle;
  }

  private static List<Row> nextBatch(Iterator<Row> rows) {
    List<Row> batch = new ArrayList<>();
    while (batch.size() < BATCH_ROWS && rows.hasNext()) {
      batch.add(rows.next());
    }
    return batch;
  }

  private static Stream<Row> scoreBatch(
      List<Row> batch, List<StructField> inputs, Model model, Options options) {
    try (Table table = new Table()) {
      // A model with no covariates would otherwise get a table with no rows.
      table.addNumbers("(row)", new double[batch.size()]);
      inputs.forEach(input -> addColumn(table, input, batch));
      return model.predictions(table, options).stream()
          .map(prediction -> append(batch.get(prediction.row() - 1), prediction));
    }
  }

  private static void addColumn(Table table, StructField input, List<Row> batch) {
    Stream<Object> cells = batch.stream().map(row -> row.getAs(input.name()));
    if (input.dataType() instanceof NumericType) {
      table.addNumbers(input.name(),
          cells.mapToDouble(x -> x instanceof Number n ? n.doubleValue() : Double.NaN).toArray());
    } else {
      table.addText(input.name(),
          cells.map(x -> Objects.toString(x, null)).toArray(String[]::new));
    }
  }

  private static Row append(Row patient, Prediction p) {
    Object[] cells = new Object[patient.size() + 1];
    for (int i = 0; i < patient.size(); i++) {
      cells[i] = patient.get(i);
    }
    cells[patient.size()] =
        RowFactory.create(orNull(p.time()), orNull(p.probability()), orNull(p.estimate()),
            orNull(p.lower()), orNull(p.upper()), p.status().name(), p.detail());
    return RowFactory.create(cells);
  }

  /** Spark ranks NaN above every number, so an unscored patient would pass "estimate > 0.9". */
  private static Double orNull(double value) {
    return Double.isNaN(value) ? null : value;
  }
}
