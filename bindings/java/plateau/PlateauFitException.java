package plateau;

/** No estimate could be found. */
public final class PlateauFitException extends PlateauException {
  private static final long serialVersionUID = 1;

  PlateauFitException(String message) {
    super(message);
  }
}
