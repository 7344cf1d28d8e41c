// As timer.cpp, from C#. The task records is predict, with the result as records.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using Plateau;

Options fitting = new(), predicting = new(), target = fitting;
foreach (string argument in args[2..]) {
  target = argument.Split('=', 2) is [string name, string value] ? target.Set(name, value) : predicting;
}
using var data = Table.ReadCsv(args[1]);
using var model = Model.Fit(data, fitting);
Console.WriteLine(args[0] switch {
  "fit" => MedianSeconds(() => {
    using var fitted = Model.Fit(data, fitting);
    fitted.Coefficients();
  }),
  "predict" => MedianSeconds(() => model.Predict(data, predicting).Dispose()),
  "evaluate" => MedianSeconds(() => model.Evaluate(data, predicting).Dispose()),
  "records" => MedianSeconds(() => model.Predictions(data, predicting)),
  _ => SecondsPerPatient(new Scorer(model, predicting), data),
});

static double MedianSeconds(Action task) {
  List<double> seconds = [];
  for (var whole = Stopwatch.StartNew(); seconds.Count < 3 || whole.Elapsed.TotalSeconds < 1;) {
    long start = Stopwatch.GetTimestamp();
    task();
    seconds.Add(Stopwatch.GetElapsedTime(start).TotalSeconds);
  }
  return seconds.Order().ElementAt(seconds.Count / 2);
}

static double SecondsPerPatient(Scorer scorer, Table data) {
  double[][] columns = [..scorer.InputNames().Select(data.Numbers)];
  double[][] patients = [..Enumerable.Range(0, data.RowCount).Select(row => columns.Select(column => column[row]).ToArray())];
  return MedianSeconds(() => {
    foreach (double[] patient in patients) scorer.Score(patient);
  }) / patients.Length;
}
