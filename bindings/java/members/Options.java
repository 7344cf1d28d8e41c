  /** Keeps the listener alive, since native code holds it weakly. */
  private Progress progress;

  /** Sets the listener of the calls that are given these options; null removes it. */
  public synchronized Options setProgress(Progress listener) {
    listen(listener);
    progress = listener;
    return this;
  }
