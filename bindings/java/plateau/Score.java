package plateau;

/**
 * One patient's result at one time.
 *
 * @param estimate NaN if the patient could not be scored
 * @param lower the lower confidence limit, or NaN
 * @param upper the upper confidence limit, or NaN
 * @param status whether the estimate can be relied on
 */
public record Score(double estimate, double lower, double upper, RowStatus status) {}
