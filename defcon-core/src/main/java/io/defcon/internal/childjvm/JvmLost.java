package io.defcon.internal.childjvm;

/** Ends a {@link StandIn}'s callback when its JVM has gone. The unit fails with the cause. */
public final class JvmLost extends Error {
  private static final long serialVersionUID = 1L;

  /** Makes one whose cause holds nothing of a unit's. */
  public JvmLost(Throwable cause) {
    super(null, cause, false, false);
  }
}
