package plateau;

import java.util.List;
import java.util.stream.IntStream;

/**
 * One coefficient of a model. A figure that does not exist is NaN.
 *
 * @param part incidence, latency or baseline
 * @param term the covariate or parameter
 * @param estimate on the given scale
 * @param standardError of the estimate
 * @param lower the lower confidence limit
 * @param upper the upper confidence limit
 * @param p the two-sided Wald p-value
 * @param scale what the estimate is, such as a log odds ratio
 * @param fixed whether it was held at its value, not estimated
 */
public record Coefficient(
    String part,
    String term,
    double estimate,
    double standardError,
    double lower,
    double upper,
    double p,
    String scale,
    boolean fixed) {
  static List<Coefficient> listOf(Table table) {
    double[] estimate = table.numbers("estimate");
    double[] se = table.numbers("se");
    double[] lower = table.numbers("lower");
    double[] upper = table.numbers("upper");
    double[] p = table.numbers("p");
    double[] fixed = table.numbers("fixed");
    return IntStream.range(0, estimate.length)
        .mapToObj(i -> new Coefficient(table.text("part", i), table.text("term", i), estimate[i],
            se[i], lower[i], upper[i], p[i], table.text("scale", i), fixed[i] != 0))
        .toList();
  }
}
