package io.defcon.process.internal.wire;

/** The statuses with which a child says why it ended. */
public final class ExitStatus {
  /** HotSpot's, with ExitOnOutOfMemoryError. */
  public static final int OUT_OF_MEMORY = 3;

  /** A unit passed a limit inside one call, which nothing else can stop. */
  public static final int STUCK = 4;

  private ExitStatus() {}
}
