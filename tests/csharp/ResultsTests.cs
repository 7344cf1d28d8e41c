using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Plateau;
using static Fixtures;

static class ResultsTests {
  public static void RecordsHoldTheKnownAnswers() {
    Check($"{1.5}" == "1,5");
    Coefficient slope = Fitted().Coefficients()[1];
    Check(slope.Part == "incidence" && slope.Term.Contains(Treated));
    Check(Near(slope.Estimate, 2 * Math.Log(0.4 / 0.6)) && Near(slope.StandardError, Math.Sqrt(2 / (5 * 0.24))));
    Check(slope.Lower < slope.Estimate && slope.Estimate < slope.Upper);
    Prediction last = Fitted().Predictions(Data())[^1];
    Check(last is { Row: 10, Status: RowStatus.Ok, Detail: null } && Near(last.Estimate, 0.6));
    Table few = new Table().AddNumbers("time", [1, 2, 3, 4]).AddNumbers("event", [1, 1, 1, 0]);
    Check(Model.Fit(few).Warnings()[0].Code == "short_follow_up");
  }

  public static void AScorerGivesTheVeryNumbersOfPredict() {
    Options options = new Options().SetTimes([..Enumerable.Range(4, 40).Select(i => 0.125 * i)]).SetLevel(0.9);
    var scorer = new Scorer(Fitted(), options);
    Check(scorer.InputNames() is [Arm] && scorer.OutputCount == 40);
    var expected = Fitted().Predictions(Data(), options).Where(p => p.Row == 10).Select(p => new Score(p.Estimate, p.Lower, p.Upper, p.Status));
    Check(expected.SequenceEqual(scorer.ScoreWithIntervals(scorer.Level(0, Treated))));
    Check(scorer.Score(scorer.ReadFields(new Dictionary<string, int> { [Arm] = 1 }))[0].Status == RowStatus.UnknownLevel);
    Check(scorer.Score(scorer.ReadFields(new Dictionary<string, object> { [Arm] = DBNull.Value }))[0].Status == RowStatus.MissingValue);
  }

  public static void AnalysesAndReportsKeepTheirText() {
    Check(Near(CureModels.Analyse("follow_up", Data(), new Options().SetBy(Arm)).Numbers("plateau")[1], 0.6));
    Check(Near(Fitted().Evaluate(Data(), new Options().SetTimes(5)).Numbers("estimate")[0], 0.24));
    Check(Fitted().Report(Data()).Contains(Treated));
  }

  public static void FieldsIgnoreTheCulture() {
    Table data = Data().AddNumbers("dose", [1, 2, 3, 4, 1, 2, 3, 4, 1, 3]);
    var scorer = new Scorer(Model.Fit(data, new Options().SetIncidence("dose")));
    Check(scorer.ReadFields(new Dictionary<string, decimal> { ["dose"] = 1.25m }) is [1.25]);
  }

  public static void TablesGiveBackWhatTheyWereGiven() {
    string?[] texts = ["🩺", null, "🩺"];
    Table table = new Table().AddText("é", texts)
        .AddMatrix(["x", "y"], [[1, 2], [3, double.NaN], [5, 6]])
        .AddMatrix(["u", "v"], new double[,] { { 1, 2 }, { 3, 4 }, { 5, 6 } });
    Check(table.Texts("é").SequenceEqual(texts) && table.RowCount == 3);
    Check(table.Numbers("y") is [2, double.NaN, 6] && table.Numbers("v") is [2, 4, 6]);
    Check(table.ColumnNames() is ["é", "x", "y", "u", "v"] && new Table().ColumnNames() is []);
    Check(Table.ParseCsv(table.Format("csv")).Texts("é").SequenceEqual(texts));
  }

  public static void AModelSurvivesAFile() {
    DirectoryInfo folder = Directory.CreateTempSubdirectory();
    string path = Path.Combine(folder.FullName, "modèle 治療 🩺.json");
    Fitted().Save(path);
    Check(File.ReadAllText(path) == Fitted().SaveToText());
    Check(Model.Load(path).Coefficients().SequenceEqual(Fitted().Coefficients()));
    folder.Delete(recursive: true);
  }

  public static void EveryOptionHasASetterAndEveryChoiceIsAccepted() {
    var setters = typeof(Options).GetMethods();
    foreach (string? name in CureModels.DescribeOptions().Texts("name")) {
      Check(setters.Any(setter => setter.Name.ToLowerInvariant() == "set" + name!.Replace("_", "")), name!);
    }
    foreach (var setter in setters) {
      if (setter.GetParameters() is not [{ ParameterType: { IsEnum: true } choices }]) continue;
      foreach (object choice in Enum.GetValues(choices)) setter.Invoke(new Options(), [choice]);
    }
    Check((int)Options.Link.Logit == 1874831594);  // compiled into callers, so it must never change
  }

  public static void NoGeneratedNameIsPublic() {
    foreach (Type type in typeof(Model).Assembly.GetExportedTypes()) {
      string names = type.Name + string.Concat(type.GetMembers().Select(member => member.ToString()));
      Check(!names.Contains("swig", StringComparison.OrdinalIgnoreCase) && !names.Contains("PINVOKE"), names);
    }
  }
}
