// Loads a statistician's model once, and scores patients on many threads.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Plateau;

Dictionary<string, object>[] children = [
  new() { ["histol"] = 1, ["stage"] = 1, ["age"] = 24 },
  new() { ["histol"] = 1, ["stage"] = 4, ["age"] = 60 },
  new() { ["histol"] = "2", ["stage"] = "4", ["age"] = "60" },
  new() { ["histol"] = 2, ["stage"] = 5, ["age"] = 60 },
];
using var service = new ScoringService(FitAndSave(args[0]));
int child = 0;
foreach (Score score in await Task.WhenAll(children.Select(service.ScoreAsync))) {
  Console.WriteLine(score.Status == RowStatus.Ok
      ? $"child {++child}: {score.Estimate:F12} ({score.Lower:F3} to {score.Upper:F3})"
      : $"child {++child}: {score.Status}");
}

// The statistician's part.
static string FitAndSave(string csv) {
  using var data = Table.ReadCsv(csv);
  using var options = new Options()
      .SetTime("edrel")
      .SetEvent("rel")
      .SetIncidence("factor(histol) + factor(stage) + I(age / 12)")
      .SetLatency("factor(histol) + I(age / 12)");
  using var model = Model.Fit(data, options);
  return model.SaveToText();
}

sealed class ScoringService : IDisposable {
  private readonly Scorer scorer;

  public ScoringService(string savedModel) {
    using var model = Model.LoadFromText(savedModel);
    using var fiveYears = new Options().SetQuantity(Options.Quantity.Survival).SetTimes(1826);
    foreach (ModelWarning warning in model.Warnings()) Console.Error.WriteLine(warning.Message);
    scorer = new Scorer(model, fiveYears);
  }

  public Task<Score> ScoreAsync(Dictionary<string, object> patient) =>
      Task.Run(() => scorer.ScoreWithIntervals(scorer.ReadFields(patient))[0]);

  public void Dispose() => scorer.Dispose();
}
