package io.defcon.internal.dispatch;

import org.jspecify.annotations.Nullable;

/** The roles whose events led to a callback, latest first. It tells a loop from an answer. */
@SuppressWarnings("ReferenceEquality") // Each role is one object.
public final class Cause {
  /** A longer chain starts again, and a loop in it shows on its next round. */
  private static final int MAX_LENGTH = 32;

  private final Role latest;
  private final @Nullable Cause earlier;
  private final int length;

  private Cause(Role latest, @Nullable Cause earlier) {
    this.latest = latest;
    this.earlier = earlier;
    this.length = earlier == null ? 1 : earlier.length + 1;
  }

  /** The cause of whatever is done in answer to a message. */
  public static Cause after(Message message) {
    Cause before = message.cause();
    if (before != null && before.latest == message.role()) {
      return before;
    }
    return new Cause(message.role(), before == null || before.length == MAX_LENGTH ? null : before);
  }

  boolean endsWith(Role role) {
    return latest == role;
  }

  boolean includes(Role role) {
    return latest == role || (earlier != null && earlier.includes(role));
  }
}
