package plateau;

/** An option or formula is unknown, malformed or does not apply. */
public final class PlateauOptionException extends PlateauException {
  private static final long serialVersionUID = 1;

  PlateauOptionException(String message) {
    super(message);
  }
}
