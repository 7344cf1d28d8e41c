using System.Collections.Generic;

namespace Plateau;

public sealed partial class Model {
  /// <summary>The coefficients: those of the incidence, then of the latency and its baseline.</summary>
  public IReadOnlyList<Coefficient> Coefficients() {
    using var table = Table("coefficients");
    return Coefficient.ListOf(table);
  }

  /// <summary>What a reader of the results should know. Show these wherever they are shown.</summary>
  public IReadOnlyList<ModelWarning> Warnings() {
    using var table = Table("warnings");
    return ModelWarning.ListOf(table);
  }

  /// <summary>As Predict, with a record for each row and time. For cohort averages, use that.</summary>
  public IReadOnlyList<Prediction> Predictions(Table data, Options options) {
    using var table = Predict(data, options);
    return Prediction.ListOf(table);
  }

  /// <summary>Each row's chance of being cured.</summary>
  public IReadOnlyList<Prediction> Predictions(Table data) {
    using var defaults = new Options();
    return Predictions(data, defaults);
  }
}
