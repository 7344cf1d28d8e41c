import java.util.Map;
import plateau.Options;

/** Options live in native memory and cannot travel, so each task makes its own from a map. */
final class TaskOptions {
  private TaskOptions() {}

  static Options from(Map<String, String> settings) {
    Options options = new Options();
    try {
      settings.forEach(options::set);
      return options.setThreads(1); // Spark already runs a task on every core
    } catch (RuntimeException refused) {
      options.close();
      throw refused;
    }
  }
}
