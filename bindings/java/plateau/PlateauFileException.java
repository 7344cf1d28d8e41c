package plateau;

/** A file cannot be read or written. */
public final class PlateauFileException extends PlateauException {
  private static final long serialVersionUID = 1;

  PlateauFileException(String message) {
    super(message);
  }
}
