import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import plateau.Model;
import plateau.Options;
import plateau.Table;

/**
 * Spreads bootstrap replicates over executors. A replicate depends only on the seed, its number and
 * the data, so it does not matter where a range runs, or whether Spark runs it twice.
 */
public final class SparkBootstrap {
  private SparkBootstrap() {}

  /**
   * Gives a copy of the model with bootstrap intervals, for the caller to close.
   *
   * @param csv the text that the model was fitted to: a DataFrame would not keep its rows in order
   * @param settings how to resample, such as "seed" and "stratify"
   */
  public static Model bootstrap(SparkSession spark, Model model, String csv,
      Map<String, String> settings, int replicates, int perTask) {
    if (replicates < 1 || perTask < 1) {
      throw new IllegalArgumentException("Both replicates and perTask must be at least 1.");
    }
    int tasks = (replicates - 1) / perTask + 1;
    List<Integer> firsts = IntStream.range(0, tasks).mapToObj(task -> 1 + task * perTask).toList();

    JavaSparkContext context = JavaSparkContext.fromSparkContext(spark.sparkContext());
    Broadcast<String> savedModel = context.broadcast(model.saveToText());
    Broadcast<String> data = context.broadcast(csv);
    try {
      List<String> ranges =
          context
              .parallelize(firsts, tasks)
              .map(first -> runRange(savedModel.value(), data.value(), settings,
                  first, Math.min(perTask, replicates - first + 1)))
              .collect();
      return merge(model, ranges);
    } finally {
      savedModel.destroy();
      data.destroy();
    }
  }

  private static String runRange(
      String savedModel, String csv, Map<String, String> settings, int first, int count) {
    try (Model model = Model.loadFromText(savedModel);
        Options options = TaskOptions.from(settings).setFirstReplicate(first).setBootstrap(count);
        Table data = Table.parseCsv(csv);
        Table range = model.analyse("bootstrap", data, options)) {
      return range.format("csv"); // which keeps every digit
    }
  }

  /** Stacks the ranges under one header, so that the intervals are worked out only once. */
  private static Model merge(Model model, List<String> ranges) {
    StringBuilder all = new StringBuilder(ranges.get(0));
    ranges.stream().skip(1).forEach(range -> all.append(range.substring(range.indexOf('\n') + 1)));
    try (Table replicates = Table.parseCsv(all.toString())) {
      return model.withReplicates(replicates);
    }
  }
}
