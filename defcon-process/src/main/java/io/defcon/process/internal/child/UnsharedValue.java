package io.defcon.process.internal.child;

import org.jspecify.annotations.Nullable;

/**
 * Stands for a value of a host's type that the unit's jar does not share. The unit can pass it on,
 * and no more.
 */
record UnsharedValue(long number, String type) {
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof UnsharedValue that && number == that.number;
  }

  /** Not of the number, which depends on when the garbage collector ran. */
  @Override
  public int hashCode() {
    return type.hashCode();
  }

  @Override
  public String toString() {
    return type;
  }
}
