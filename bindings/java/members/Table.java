  /** Reads a UTF-8 CSV file, working out its separator, decimal mark and header row. */
  public static Table readCsv(Path path) {
    return readCsv(path.toFile().getPath());
  }

  /** Reads a UTF-8 CSV file, with the options separator, decimal and threads. */
  public static Table readCsv(Path path, Options options) {
    return readCsv(path.toFile().getPath(), options);
  }

  /** Adds a numeric column for each name, from an array of rows: all of them, or none on failure. */
  public Table addMatrix(String[] names, double[][] rows) {
    int width = names.length;
    double[] values = new double[Math.multiplyExact(rows.length, width)];
    for (int i = 0; i < rows.length; i++) {
      double[] row = java.util.Objects.requireNonNull(rows[i], "a row");
      if (row.length != width) {
        throw new IllegalArgumentException(
            "rows[" + i + "] has " + row.length + " values, but there are " + width + " names.");
      }
      System.arraycopy(row, 0, values, i * width, width);
    }
    addRows(names, values);
    return this;
  }

  /** A copy of a text column. Missing values are null. */
  public String[] texts(String name) {
    int[] codes = codes(name);
    String[] labels = new String[java.util.Arrays.stream(codes).max().orElse(-1) + 1];
    String[] texts = new String[codes.length];
    for (int row = 0; row < codes.length; row++) {
      int code = codes[row];
      if (code < 0) continue;
      if (labels[code] == null) labels[code] = text(name, row);
      texts[row] = labels[code];
    }
    return texts;
  }
