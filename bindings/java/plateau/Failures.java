package plateau;

import java.util.ConcurrentModificationException;
import java.util.concurrent.CancellationException;

/** Turns a status of plateau.h, or a negative one of cell.hpp, into an exception. */
final class Failures {
  private Failures() {}

  /** Called by native code. */
  static void raise(int status, byte[] text) {
    String message = Utf8.decode(text);
    throw switch (status) {
      case -2 -> new ConcurrentModificationException(message);
      case -1 -> new IllegalStateException(message);
      case 1 -> new IllegalArgumentException(message);
      case 2 -> new PlateauOptionException(message);
      case 3 -> new PlateauDataException(message);
      case 4 -> new PlateauFileException(message);
      case 5 -> new PlateauModelFileException(message);
      case 6 -> new PlateauFitException(message);
      case 7 -> new PlateauLimitException(message);
      case 8 -> new CancellationException(message);
      case 9 -> throw new OutOfMemoryError(message);
      default -> new PlateauException(message);
    };
  }
}
