using System.Collections.Generic;
using System.Linq;

namespace Plateau;

/// <summary>One patient's result at one time.</summary>
/// <param name="Estimate">NaN if the patient could not be scored.</param>
/// <param name="Lower">The lower confidence limit, or NaN.</param>
/// <param name="Upper">The upper confidence limit, or NaN.</param>
/// <param name="Status">Whether the estimate can be relied on.</param>
public readonly record struct Score(double Estimate, double Lower, double Upper, RowStatus Status);

/// <summary>Something that a reader of a model's results should know.</summary>
/// <param name="Code">A stable name for programs, such as short_follow_up.</param>
/// <param name="Message">An explanation for people.</param>
public sealed record ModelWarning(string Code, string Message) {
  internal static ModelWarning[] ListOf(Table table) =>
      [..Enumerable.Range(0, table.RowCount).Select(i => new ModelWarning(table.Text("code", i), table.Text("message", i)))];
}

/// <summary>One coefficient of a model. A figure that does not exist is NaN.</summary>
/// <param name="Part">incidence, latency or baseline.</param>
/// <param name="Term">The covariate or parameter.</param>
/// <param name="Estimate">On the given scale.</param>
/// <param name="StandardError">Of the estimate.</param>
/// <param name="Lower">The lower confidence limit.</param>
/// <param name="Upper">The upper confidence limit.</param>
/// <param name="P">The two-sided Wald p-value.</param>
/// <param name="Scale">What the estimate is, such as a log odds ratio.</param>
/// <param name="Fixed">Whether it was held at its value, not estimated.</param>
public sealed record Coefficient(string Part, string Term, double Estimate, double StandardError,
                                 double Lower, double Upper, double P, string Scale, bool Fixed) {
  internal static Coefficient[] ListOf(Table table) {
    double[] estimate = table.Numbers("estimate"), se = table.Numbers("se"), p = table.Numbers("p");
    double[] lower = table.Numbers("lower"), upper = table.Numbers("upper"), held = table.Numbers("fixed");
    return [..Enumerable.Range(0, estimate.Length).Select(i => new Coefficient(
        table.Text("part", i), table.Text("term", i), estimate[i], se[i], lower[i], upper[i], p[i],
        table.Text("scale", i), held[i] != 0))];
  }
}

/// <summary>One row's result at one time. A figure that does not exist is NaN.</summary>
/// <param name="Row">The row of the data, from 1.</param>
/// <param name="Time">The time asked about.</param>
/// <param name="Probability">For a quantile, the probability asked about.</param>
/// <param name="Estimate">NaN if the row could not be scored.</param>
/// <param name="Lower">The lower confidence limit.</param>
/// <param name="Upper">The upper confidence limit.</param>
/// <param name="Status">Whether the estimate can be relied on.</param>
/// <param name="Detail">Which input gave rise to the status, or null.</param>
public readonly record struct Prediction(int Row, double Time, double Probability, double Estimate,
                                         double Lower, double Upper, RowStatus Status, string? Detail) {
  private static readonly Dictionary<string, RowStatus> Statuses = Spelling.ValuesByName<RowStatus>();

  internal static Prediction[] ListOf(Table table) {
    string[] names = table.ColumnNames();
    if (names.Contains("group")) {
      throw new PlateauOptionException(
          "Options average, by and contrast give a result per group, not per row. Call Predict.");
    }
    double[] row = table.Numbers("row"), time = table.Numbers("time");
    double[]? probability = names.Contains("probability") ? table.Numbers("probability") : null;
    double[] estimate = table.Numbers("estimate"), lower = table.Numbers("lower"), upper = table.Numbers("upper");
    string?[] status = table.Texts("status"), detail = table.Texts("detail");
    var predictions = new Prediction[row.Length];
    for (int i = 0; i < row.Length; i++) {
      predictions[i] = new((int)row[i], time[i], probability?[i] ?? double.NaN, estimate[i], lower[i],
                           upper[i], Statuses[status[i]!], detail[i]);
    }
    return predictions;
  }
}
