import java.util.Arrays;
import java.util.stream.DoubleStream;
import plateau.Model;
import plateau.Options;
import plateau.Scorer;
import plateau.Table;

/** As timer.cpp, from Java. The task records is predict, with every record then read. */
final class Timer {
  private static double sink;

  private Timer() {}

  /** The first second goes on compiling, and on touching the heap's pages, so it is not counted. */
  private static double medianSeconds(Runnable task) {
    medianOfOneSecond(task);
    return medianOfOneSecond(task);
  }

  private static double medianOfOneSecond(Runnable task) {
    DoubleStream.Builder seconds = DoubleStream.builder();
    long deadline = System.nanoTime() + 1_000_000_000;
    for (int runs = 0; runs < 3 || System.nanoTime() < deadline; runs++) {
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

  public static void main(String[] args) {
    Options fitting = new Options();
    Options predicting = new Options();
    Options target = fitting;
    for (String argument : Arrays.copyOfRange(args, 2, args.length)) {
      String[] setting = argument.split("=", 2);
      target = argument.equals("--") ? predicting : target.set(setting[0], setting[1]);
    }
    Table data = Table.readCsv(args[1]);
    Model model = Model.fit(data, fitting);
    System.out.println(switch (args[0]) {
      case "fit" -> medianSeconds(() -> {
        try (Model fitted = Model.fit(data, fitting)) {
          fitted.coefficients();
        }
      });
      case "predict" -> medianSeconds(() -> model.predict(data, predicting).close());
      case "evaluate" -> medianSeconds(() -> model.evaluate(data, predicting).close());
      case "records" -> medianSeconds(() -> model.predictions(data, predicting).forEach(p -> sink += p.estimate()));
      default -> secondsPerPatient(new Scorer(model, predicting), data);
    });
  }
}
