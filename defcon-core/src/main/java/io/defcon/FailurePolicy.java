package io.defcon;

import io.defcon.internal.apidata.PolicyData;
import java.time.Duration;

/**
 * What becomes of a deployed unit that throws. It does not apply to the unit's descendants, and the
 * host is told in every case.
 */
public final class FailurePolicy {
  final PolicyData data;

  private FailurePolicy(PolicyData data) {
    this.data = data;
  }

  /**
   * The default. After an exception from a handler or timer the unit goes on. After one from {@code
   * start}, or past a limit, it stays failed.
   */
  public static FailurePolicy goOn() {
    return new FailurePolicy(PolicyData.GO_ON);
  }

  /** Any exception fails the unit. */
  public static FailurePolicy stop() {
    return new FailurePolicy(new PolicyData(true, null));
  }

  /**
   * Any exception fails the unit, and after any failure a new object is started with the labels and
   * privileges that it had. The events in between wait for it. The wait doubles from {@code first}
   * to {@code longest}, and is {@code first} again once the unit has lasted for {@code longest}.
   */
  public static FailurePolicy restart(Duration first, Duration longest) {
    if (first.isNegative() || first.isZero() || longest.compareTo(first) < 0) {
      throw new IllegalArgumentException(
          "The first wait must be above zero, and the longest no shorter. These are "
              + first
              + " and "
              + longest
              + ".");
    }
    return new FailurePolicy(new PolicyData(true, new PolicyData.Backoff(first, longest)));
  }
}
