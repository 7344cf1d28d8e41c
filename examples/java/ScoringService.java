import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import plateau.Model;
import plateau.Options;
import plateau.RowStatus;
import plateau.Score;
import plateau.Scorer;
import plateau.Table;

/** Loads a statistician's model once, and scores patients on many threads. */
public final class ScoringService implements AutoCloseable {
  private final Scorer scorer;
  private final ExecutorService workers = Executors.newFixedThreadPool(8);

  ScoringService(String savedModel) {
    try (Model model = Model.loadFromText(savedModel);
        Options fiveYears = new Options()) {
      model.warnings().forEach(warning -> System.err.println(warning.message()));
      scorer = new Scorer(model, fiveYears.setQuantity(Options.Quantity.SURVIVAL).setTimes(1826));
    }
  }

  CompletableFuture<Score> score(Map<String, ?> patient) {
    return CompletableFuture.supplyAsync(
        () -> scorer.scoreWithIntervals(scorer.readFields(patient))[0], workers);
  }

  @Override
  public void close() {
    workers.shutdown();
    scorer.close();
  }

  /** The statistician's part. */
  static String fitAndSave(Path csv) {
    try (Table data = Table.readCsv(csv);
        Options options =
            new Options()
                .setTime("edrel")
                .setEvent("rel")
                .setIncidence("factor(histol) + factor(stage) + I(age / 12)")
                .setLatency("factor(histol) + I(age / 12)");
        Model model = Model.fit(data, options)) {
      return model.saveToText();
    }
  }

  public static void main(String[] args) {
    List<Map<String, ?>> children =
        List.of(
            Map.of("histol", 1, "stage", 1, "age", 24),
            Map.of("histol", 1, "stage", 4, "age", 60),
            Map.of("histol", "2", "stage", "4", "age", "60"),
            Map.of("histol", 2, "stage", 5, "age", 60));
    try (ScoringService service = new ScoringService(fitAndSave(Path.of(args[0])))) {
      int child = 0;
      for (CompletableFuture<Score> answer : children.stream().map(service::score).toList()) {
        Score score = answer.join();
        if (score.status() == RowStatus.OK) {
          System.out.printf(Locale.ROOT, "child %d: %.12f (%.3f to %.3f)%n",
              ++child, score.estimate(), score.lower(), score.upper());
        } else {
          System.out.println("child " + ++child + ": " + score.status());
        }
      }
    }
  }
}
