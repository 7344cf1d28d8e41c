package plateau;

/** The input is past a stated limit of size or nesting. */
public final class PlateauLimitException extends PlateauException {
  private static final long serialVersionUID = 1;

  PlateauLimitException(String message) {
    super(message);
  }
}
