package plateau;

/** A failed call. The message says where, what was found and what to do. */
public class PlateauException extends RuntimeException {
  private static final long serialVersionUID = 1;

  PlateauException(String message) {
    super(message);
  }
}
