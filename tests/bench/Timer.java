import java.util.Arrays;
import java.util.stream.DoubleStream;
import plateau.CureModels;
import plateau.Model;
import plateau.Options;
import plateau.Scorer;
import plateau.Table;

/** As timer.cpp, from Java. The task records is predict, with every record then read. */
final class Timer {
  private static double sink;
  private static double budget;

  private Timer() {}

  /** A short task is first run uncounted, while the JVM compiles and touches the heap's pages. */
  private static double medianSeconds(Runnable task) {
    double cold = medianWithinBudget(task);
    return cold > budget ? cold : medianWithinBudget(task);
  }

  private static double medianWithinBudget(Runnable task) {
    DoubleStream.Builder seconds = DoubleStream.builder();
    for (long first = System.nanoTime(); System.nanoTime() - first < budget * 1e9;) {
      long start = System.nanoTime();
      task.run();
      seconds.add((System.nanoTime() - start) / 1e9);
    }
    double[] sorted = seconds.build().sorted().toArray();
    return sorted[sorted.length / 2];
  }

  private static double secondsPerPatient(Scorer scorer, Table data) {
    double[][] columns = Arrays.stream(scorer.inputNames()).map(data::numbers).toArray(double[][]::new);
    double[][] patients = new double[data.rowCount()][];
    Arrays.setAll(patients, row -> Arrays.stream(columns).mapToDouble(column -> column[row]).toArray());
    return medianSeconds(() -> {
      for (double[] patient : patients) sink += scorer.score(patient)[0].estimate();
    }) / patients.length;
  }

  private static double secondsWithModel(String task, Model model, Table data, Options asking) {
    String saved = task.equals("load") ? model.saveToText() : "";
    return switch (task) {
      case "predict" -> medianSeconds(() -> model.predict(data, asking).close());
      case "records" -> medianSeconds(() -> model.predictions(data, asking).forEach(p -> sink += p.estimate()));
      case "score" -> secondsPerPatient(new Scorer(model, asking), data);
      case "simulate" -> medianSeconds(() -> model.simulate(data, asking).close());
      case "evaluate" -> medianSeconds(() -> model.evaluate(data, asking).close());
      case "report" -> medianSeconds(() -> model.report(data, asking));
      case "save" -> medianSeconds(model::saveToText);
      case "load" -> medianSeconds(() -> Model.loadFromText(saved).close());
      default -> medianSeconds(() -> model.analyse(task, data, asking).close());
    };
  }

  public static void main(String[] args) {
    Options fitting = new Options();
    Options asking = new Options();
    Options target = fitting;
    for (String argument : Arrays.copyOfRange(args, 3, args.length)) {
      String[] setting = argument.split("=", 2);
      target = argument.equals("--") ? asking : target.set(setting[0], setting[1]);
    }
    budget = Double.parseDouble(args[0]);
    Table data = Table.readCsv(args[2]);
    System.out.println(switch (args[1]) {
      case "read" -> medianSeconds(() -> Table.readCsv(args[2]).close());
      case "fit" -> medianSeconds(() -> {
        try (Model fitted = Model.fit(data, fitting)) {
          fitted.coefficients();
        }
      });
      case "compare" -> medianSeconds(() -> CureModels.compare(data, fitting).close());
      default -> secondsWithModel(args[1], Model.fit(data, fitting), data, asking);
    });
  }
}
