package plateau;

/** A column is absent, or holds something it cannot. */
public final class PlateauDataException extends PlateauException {
  private static final long serialVersionUID = 1;

  PlateauDataException(String message) {
    super(message);
  }
}
