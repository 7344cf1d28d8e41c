package plateau;

/** Told how far a call has got, on the thread that made the call. */
@FunctionalInterface
public interface Progress {
  /**
   * An exception thrown here ends the call and reaches its caller.
   *
   * @param stage a word for people, such as Fitting
   * @param fraction from 0 to 1
   * @return true to go on, or false to end the call with a CancellationException
   */
  boolean update(String stage, double fraction);
}
