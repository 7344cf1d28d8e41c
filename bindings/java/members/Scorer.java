  private final int outputs = outputCount();

  /**
   * Scores one patient, with a result for each time. NaN marks a missing input. A patient who cannot
   * be scored gets NaN and a status, not an exception.
   */
  public Score[] score(double... inputs) {
    return score(inputs, false);
  }

  /** As {@link #score(double...)}, with confidence intervals, which take longer. */
  public Score[] scoreWithIntervals(double... inputs) {
    return score(inputs, true);
  }

  /**
   * Turns a patient's named fields into inputs. Each is a number, a level or a LocalDate, or the
   * text of one; null and NaN are missing. Fields that are not needed are ignored.
   */
  public double[] readFields(Map<String, ?> fields) {
    String[] names = fields.keySet().toArray(String[]::new);
    String[] texts = new String[names.length];
    for (int i = 0; i < names.length; i++) {
      Object field = fields.get(names[i]);
      boolean missing = field == null || field instanceof Number n && Double.isNaN(n.doubleValue());
      texts[i] = missing ? null : field.toString();
    }
    return readFields(names, texts);
  }

  private Score[] score(double[] inputs, boolean intervals) {
    double[] packed = new double[(intervals ? 4 : 2) * outputs];
    scoreInto(inputs, packed);
    Score[] scores = new Score[outputs];
    for (int k = 0; k < outputs; k++) {
      double lower = intervals ? packed[2 * outputs + k] : Double.NaN;
      double upper = intervals ? packed[3 * outputs + k] : Double.NaN;
      scores[k] = new Score(packed[k], lower, upper, RowStatus.of((int) packed[outputs + k]));
    }
    return scores;
  }
