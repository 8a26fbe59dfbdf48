package io.defcon.internal.index;

import io.defcon.Label;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The worker's record of one unit's or port's input label. */
public final class Reader {
  private static final AtomicInteger SERIALS = new AtomicInteger();

  private final int serial = SERIALS.incrementAndGet();
  Label label;
  int subscriptions;

  /** Makes one with the label that its owner starts with. */
  public Reader(Label label) {
    this.label = label;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return serial;
  }
}
