package plateau;

/** A saved model is damaged, or from a later release. */
public final class PlateauModelFileException extends PlateauException {
  private static final long serialVersionUID = 1;

  PlateauModelFileException(String message) {
    super(message);
  }
}
