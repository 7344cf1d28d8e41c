namespace Plateau;

/// <summary>How one prediction went.</summary>
public enum RowStatus {
  /// <summary>Nothing to note.</summary>
  Ok,
  /// <summary>A covariate lies outside the range that was fitted.</summary>
  OutsideRange,
  /// <summary>The time is later than any that was observed.</summary>
  BeyondFollowUp,
  /// <summary>Survival never falls far enough: the result is infinite.</summary>
  NotReached,
  /// <summary>It rests on a coefficient with no finite estimate.</summary>
  NotIdentified,
  /// <summary>No estimate: an input is missing.</summary>
  MissingValue,
  /// <summary>No estimate: a level was not in the fitted data.</summary>
  UnknownLevel,
  /// <summary>No estimate: a term is undefined, as log(0) is.</summary>
  InvalidValue,
}
