package io.defcon;

import org.jspecify.annotations.Nullable;

/** A unit reached a {@link Limit}. The message names it. */
public class LimitExceededException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  /** Which one, where the runtime has refused a call. Copies do not keep it. */
  transient @Nullable Limit limit;

  /** Makes one with the given message. */
  public LimitExceededException(String message) {
    super(message);
  }
}
