using System;
using System.Runtime.CompilerServices;
using Plateau;

static class Fixtures {
  public const string Arm = "brazo 治療";
  public const string Treated = "né 🩺";

  /// <summary>Each arm's events all come before any censoring, so its cure fraction is 0.4 or 0.6.</summary>
  public static Table Data() => new Table()
      .AddNumbers("time", [1, 2, 3, 9, 9, 1.5, 2.5, 9, 9, 9])
      .AddNumbers("event", [1, 1, 1, 0, 0, 1, 1, 0, 0, 0])
      .AddText(Arm, ["a", "a", "a", "a", "a", Treated, Treated, Treated, Treated, Treated]);

  public static Options ByArm() => new Options().SetIncidence($"`{Arm}`");

  public static Model Fitted() => Model.Fit(Data(), ByArm());

  public static bool Near(double one, double other) => Math.Abs(one - other) < 1e-7;

  public static void Check(bool holds, [CallerArgumentExpression(nameof(holds))] string claim = "") {
    if (!holds) throw new Exception($"Not so: {claim}");
  }

  public static T Throws<T>(Action call) where T : Exception {
    try {
      call();
    } catch (T thrown) when (thrown.GetType() == typeof(T)) {
      return thrown;
    }
    throw new Exception($"No {typeof(T).Name} was thrown.");
  }
}
