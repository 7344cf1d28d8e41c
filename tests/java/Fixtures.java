import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import plateau.Model;
import plateau.Options;
import plateau.Table;

final class Fixtures {
  static final String ARM = "brazo 治療";
  static final String TREATED = "né 🩺";

  private Fixtures() {}

  /** Each arm's events all come before any censoring, so its cure fraction is 0.4 or 0.6. */
  static Table data() {
    return new Table()
        .addNumbers("time", new double[] {1, 2, 3, 9, 9, 1.5, 2.5, 9, 9, 9})
        .addNumbers("event", new double[] {1, 1, 1, 0, 0, 1, 1, 0, 0, 0})
        .addText(ARM, new String[] {"a", "a", "a", "a", "a", TREATED, TREATED, TREATED, TREATED, TREATED});
  }

  static Options byArm() {
    return new Options().setIncidence("`" + ARM + "`");
  }

  static Model model() {
    try (Table data = data();
        Options options = byArm()) {
      return Model.fit(data, options);
    }
  }

  static long residentMegabytes() throws IOException {
    return Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]) / 256;
  }
}
