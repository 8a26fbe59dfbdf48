package io.defcon.internal.filter;

/** SQL's three truth values. */
public enum TruthValue {
  FALSE,
  UNKNOWN,
  TRUE;

  static TruthValue of(boolean value) {
    return value ? TRUE : FALSE;
  }

  TruthValue not() {
    return this == UNKNOWN ? UNKNOWN : of(this == FALSE);
  }

  TruthValue and(TruthValue other) {
    return compareTo(other) <= 0 ? this : other;
  }
}
