package io.defcon;

/** A unit reached a {@link Limit}. The message names it. */
public class LimitExceededException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** Makes one with the given message. */
  public LimitExceededException(String message) {
    super(message);
  }
}
