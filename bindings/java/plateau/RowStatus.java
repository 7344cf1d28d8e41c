package plateau;

import java.util.Locale;

/** How one prediction went. */
public enum RowStatus {
  /** Nothing to note. */
  OK,
  /** A covariate lies outside the range that was fitted. */
  OUTSIDE_RANGE,
  /** The time is later than any that was observed. */
  BEYOND_FOLLOW_UP,
  /** Survival never falls far enough: the result is infinite. */
  NOT_REACHED,
  /** It rests on a coefficient with no finite estimate. */
  NOT_IDENTIFIED,
  /** No estimate: an input is missing. */
  MISSING_VALUE,
  /** No estimate: a level was not in the fitted data. */
  UNKNOWN_LEVEL,
  /** No estimate: a term is undefined, as log(0) is. */
  INVALID_VALUE;

  private static final RowStatus[] BY_CODE = values();

  static RowStatus of(int code) {
    return BY_CODE[code];
  }

  static RowStatus named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }
}
