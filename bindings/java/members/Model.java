  private static final long serialVersionUID = 1;

  /** Loads a saved model from a file. */
  public static Model load(Path path) {
    return load(path.toFile().getPath());
  }

  /** Saves the model as JSON, with no patient rows. A failure leaves any old file whole. */
  public void save(Path path) {
    save(path.toFile().getPath());
  }

  /** The coefficients: those of the incidence, then of the latency and its baseline. */
  public List<Coefficient> coefficients() {
    try (Table table = table("coefficients")) {
      return Coefficient.listOf(table);
    }
  }

  /** What a reader of the results should know. Show these wherever the results are shown. */
  public List<ModelWarning> warnings() {
    try (Table table = table("warnings")) {
      return ModelWarning.listOf(table);
    }
  }

  /** As {@link #predict}, with a record for each row and time. For cohort averages, use that. */
  public List<Prediction> predictions(Table data, Options options) {
    try (Table table = predict(data, options)) {
      return Prediction.listOf(table);
    }
  }

  /** Each row's chance of being cured. */
  public List<Prediction> predictions(Table data) {
    try (Options defaults = new Options()) {
      return predictions(data, defaults);
    }
  }

  private Object writeReplace() {
    return new SavedModel(saveToText());
  }

  private void readObject(java.io.ObjectInputStream stream) throws java.io.InvalidObjectException {
    throw new java.io.InvalidObjectException("A model is serialized as its saved text.");
  }
