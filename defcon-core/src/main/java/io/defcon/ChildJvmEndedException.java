package io.defcon;

/**
 * A child JVM has ended or could not start, so each of its units fails, whichever was at fault. If
 * a limit ended it, this is the cause of a {@link LimitExceededException}.
 */
public final class ChildJvmEndedException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** Makes one with the given message. */
  public ChildJvmEndedException(String message) {
    super(message);
  }
}
