package plateau;

import java.util.List;
import java.util.stream.IntStream;

/**
 * Something that a reader of a model's results should know.
 *
 * @param code a stable name for programs, such as short_follow_up
 * @param message an explanation for people
 */
public record ModelWarning(String code, String message) {
  static List<ModelWarning> listOf(Table table) {
    return IntStream.range(0, table.rowCount())
        .mapToObj(i -> new ModelWarning(table.text("code", i), table.text("message", i)))
        .toList();
  }
}
