package io.defcon.demo.host.books;

/** When the latest ticks were sent. The feed never runs this far ahead of the platform. */
public final class SendTimes {
  private static final int KEPT = 65_536;

  private final long[] nanos = new long[KEPT];

  public void note(long tick) {
    nanos[(int) (tick % KEPT)] = System.nanoTime();
  }

  /** Its {@code System.nanoTime}. */
  long of(long tick) {
    return nanos[(int) (tick % KEPT)];
  }
}
