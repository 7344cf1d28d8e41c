using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using Plateau;
using static Fixtures;

static class FailuresTests {
  public static void EachFaultHasItsType() {
    Throws<PlateauOptionException>(() => new Options().Set("lnik", "logit"));
    Throws<PlateauOptionException>(() => new Scorer(Fitted(), new Options().SetDraws(5)));
    Throws<PlateauOptionException>(() => Fitted().Predictions(Data(), new Options().SetAverage(true)));
    Throws<PlateauFileException>(() => Table.ReadCsv("no such file"));
    Throws<PlateauModelFileException>(() => Model.LoadFromText("{"));
    Throws<PlateauLimitException>(() => Model.Fit(Data(), new Options().SetLatency(new string('(', 500) + "time" + new string(')', 500))));
    Check(Throws<PlateauDataException>(() => Model.Fit(Data(), ByArm().SetTime("días 🩺"))).Message.Contains("días 🩺"));
  }

  public static void BadArgumentsThrowAndChangeNothing() {
    var table = new Table();
    Check(Throws<ArgumentNullException>(() => table.AddNumbers("x", null)).ParamName == "values");
    Throws<ArgumentNullException>(() => table.AddNumbers(null, [1]));
    Throws<ArgumentNullException>(() => table.AddText("x", null));
    Throws<ArgumentNullException>(() => table.AddMatrix(["x", "y"], [[1, 2], null!]));
    Throws<ArgumentException>(() => table.AddMatrix(["x", "y"], [[1, 2], [3]]));
    Throws<ArgumentException>(() => table.AddMatrix(["x", "y"], new double[2, 3]));
    Throws<ArgumentException>(() => table.AddText("x", ["a\0b"]));
    Throws<ArgumentException>(() => table.AddNumbers("x\0y", [1]));
    Check(table.ColumnNames() is []);
    Throws<ArgumentException>(() => Data().AddNumbers("short", [1]));
    Throws<ArgumentNullException>(() => Model.Fit(Data(), null));
    Throws<ArgumentNullException>(() => new Scorer(null));
    Throws<ArgumentNullException>(() => new Scorer(Fitted()).Score(null!));
    Throws<ArgumentException>(() => new Scorer(Fitted()).Score(1, 2));
  }

  public static void ProgressRisesAndATokenCancels() {
    List<double> seen = [];
    Model.Fit(Data(), ByArm().SetProgress((stage, fraction) => seen.Add(fraction)));
    Check(seen.SequenceEqual(seen.Order()) && seen[^1] == 1);
    var source = new CancellationTokenSource();
    Options options = ByArm().SetCancellation(source.Token).SetProgress((stage, fraction) => source.Cancel());
    GC.Collect();
    Check(Throws<OperationCanceledException>(() => Model.Fit(Data(), options)).CancellationToken == source.Token);
    Check(Model.Fit(Data(), options.SetCancellation(default)).Coefficients().Count == 2);
  }

  public static void WhatACallbackThrowsReachesTheCaller() {
    var own = new KeyNotFoundException();
    Check(own == Throws<KeyNotFoundException>(() => Model.Fit(Data(), ByArm().SetProgress((_, _) => throw own))));
    Throws<PlateauFileException>(() => Model.Load("no such file"));
  }

  public static void ATableInUseCannotBeChanged() {
    Table data = Data();
    Throws<InvalidOperationException>(() => Model.Fit(data, ByArm().SetProgress((_, _) => data.AddNumbers("x", new double[10]))));
    Check(data.AddNumbers("x", new double[10]).ColumnNames().Length == 4);
  }
}
