// As timer.cpp, from C#. The task records is predict, with the result as records.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.Linq;
using Plateau;

Options fitting = new(), asking = new(), target = fitting;
foreach (string argument in args[3..]) {
  target = argument.Split('=', 2) is [string name, string value] ? target.Set(name, value) : asking;
}
double budget = double.Parse(args[0], CultureInfo.InvariantCulture);
using var data = Table.ReadCsv(args[2]);
Console.WriteLine(args[1] switch {
  "read" => MedianSeconds(() => Table.ReadCsv(args[2]).Dispose()),
  "fit" => MedianSeconds(() => {
    using var fitted = Model.Fit(data, fitting);
    fitted.Coefficients();
  }),
  "compare" => MedianSeconds(() => CureModels.Compare(data, fitting).Dispose()),
  _ => SecondsWithModel(args[1], Model.Fit(data, fitting)),
});

double SecondsWithModel(string task, Model model) {
  string saved = task == "load" ? model.SaveToText() : "";
  return task switch {
    "predict" => MedianSeconds(() => model.Predict(data, asking).Dispose()),
    "records" => MedianSeconds(() => model.Predictions(data, asking)),
    "score" => SecondsPerPatient(new Scorer(model, asking)),
    "simulate" => MedianSeconds(() => model.Simulate(data, asking).Dispose()),
    "evaluate" => MedianSeconds(() => model.Evaluate(data, asking).Dispose()),
    "report" => MedianSeconds(() => model.Report(data, asking)),
    "save" => MedianSeconds(() => model.SaveToText()),
    "load" => MedianSeconds(() => Model.LoadFromText(saved).Dispose()),
    _ => MedianSeconds(() => model.Analyse(task, data, asking).Dispose()),
  };
}

double MedianSeconds(Action task) {
  List<double> seconds = [];
  for (var whole = Stopwatch.StartNew(); whole.Elapsed.TotalSeconds < budget;) {
    long start = Stopwatch.GetTimestamp();
    task();
    seconds.Add(Stopwatch.GetElapsedTime(start).TotalSeconds);
  }
  return seconds.Order().ElementAt(seconds.Count / 2);
}

double SecondsPerPatient(Scorer scorer) {
  double[][] columns = [..scorer.InputNames().Select(data.Numbers)];
  double[][] patients = [..Enumerable.Range(0, data.RowCount).Select(row => columns.Select(column => column[row]).ToArray())];
  return MedianSeconds(() => {
    foreach (double[] patient in patients) scorer.Score(patient);
  }) / patients.Length;
}
