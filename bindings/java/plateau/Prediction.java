package plateau;

import java.util.AbstractList;
import java.util.List;
import java.util.RandomAccess;

/**
 * One row's result at one time. A figure that does not exist is NaN.
 *
 * @param row the row of the data, from 1
 * @param time the time asked about
 * @param probability for a quantile, the probability asked about
 * @param estimate NaN if the row could not be scored
 * @param lower the lower confidence limit
 * @param upper the upper confidence limit
 * @param status whether the estimate can be relied on
 * @param detail which input gave rise to the status, or null
 */
public record Prediction(
    int row,
    double time,
    double probability,
    double estimate,
    double lower,
    double upper,
    RowStatus status,
    String detail) {
  static List<Prediction> listOf(Table table) {
    List<String> names = List.of(table.columnNames());
    if (names.contains("group")) {
      throw new PlateauOptionException(
          "Options average, by and contrast give a result per group, not per row. Call predict.");
    }
    return new Columns(table, names.contains("probability"));
  }

  /** Makes each record when it is read, so a long list costs no more than its columns. */
  private static final class Columns extends AbstractList<Prediction> implements RandomAccess {
    private final double[] row;
    private final double[] time;
    private final double[] probability;
    private final double[] estimate;
    private final double[] lower;
    private final double[] upper;
    private final String[] status;
    private final String[] detail;

    Columns(Table table, boolean isQuantile) {
      row = table.numbers("row");
      time = table.numbers("time");
      probability = isQuantile ? table.numbers("probability") : null;
      estimate = table.numbers("estimate");
      lower = table.numbers("lower");
      upper = table.numbers("upper");
      status = table.texts("status");
      detail = table.texts("detail");
    }

    @Override
    public Prediction get(int i) {
      return new Prediction((int) row[i], time[i], probability == null ? Double.NaN : probability[i],
          estimate[i], lower[i], upper[i], RowStatus.named(status[i]), detail[i]);
    }

    @Override
    public int size() {
      return row.length;
    }
  }
}
