using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Plateau;

public sealed partial class Scorer {
  private int outputs;

  /// <summary>The number of results for each patient: one for each time or probability.</summary>
  public int OutputCount => outputs > 0 ? outputs : outputs = CountOutputs();

  /// <summary>
  /// Scores one patient, with a result for each time. NaN marks a missing input. A patient who cannot
  /// be scored gets NaN and a status, not an exception.
  /// </summary>
  public Score[] Score(params double[] inputs) => Score(inputs, intervals: false);

  /// <summary>As <see cref="Score(double[])"/>, with confidence intervals, which take longer.</summary>
  public Score[] ScoreWithIntervals(params double[] inputs) => Score(inputs, intervals: true);

  /// <summary>
  /// Turns a patient's named fields into inputs. Each is a number, a level or a date, or the text of
  /// one; null, DBNull and NaN are missing. Fields that are not needed are ignored.
  /// </summary>
  public double[] ReadFields<T>(IEnumerable<KeyValuePair<string, T>> fields) {
    var all = Marshalling.Required(fields).ToArray();
    return ReadFields([..all.Select(field => field.Key)], [..all.Select(field => Spell(field.Value))]);
  }

  private static string Spell(object? field) => field switch {
    double.NaN or float.NaN => "",
    DateOnly or DateTime or DateTimeOffset => ((IFormattable)field).ToString("yyyy-MM-dd", CultureInfo.InvariantCulture),
    _ => Convert.ToString(field, CultureInfo.InvariantCulture) ?? "",
  };

  private Score[] Score(double[] inputs, bool intervals) {
    int count = OutputCount;
    int size = (intervals ? 4 : 2) * count;
    Span<double> packed = size <= 64 ? stackalloc double[size] : new double[size];
    ScoreInto(Marshalling.Required(inputs), packed);
    var scores = new Score[count];
    for (int k = 0; k < count; k++) {
      double lower = intervals ? packed[2 * count + k] : double.NaN;
      double upper = intervals ? packed[3 * count + k] : double.NaN;
      scores[k] = new Score(packed[k], lower, upper, (RowStatus)packed[count + k]);
    }
    return scores;
  }
}
