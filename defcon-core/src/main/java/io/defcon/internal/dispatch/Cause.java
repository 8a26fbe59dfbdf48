package io.defcon.internal.dispatch;

import org.jspecify.annotations.Nullable;

/** The roles whose events led to a callback, latest first. It tells a loop from an answer. */
public final class Cause {
  /** A longer chain starts again, so that an endless exchange keeps a bounded one. */
  private static final int MAX_LENGTH = 1_024;

  final Role role;

  /** Whether that event was one of several answers to the one before. */
  final boolean multiplied;

  final @Nullable Cause earlier;
  private final int length;

  private Cause(Role role, boolean multiplied, @Nullable Cause earlier, int length) {
    this.role = role;
    this.multiplied = multiplied;
    this.earlier = earlier;
    this.length = length;
  }

  /** The cause of whatever is done in answer to a message. */
  public static Cause after(Message message) {
    Role role = message.role();
    Cause before = message.cause();
    boolean multiplied = message instanceof Envelope event && event.multiplies();
    if (before != null && before.role == role && before.multiplied == multiplied) {
      return before;
    }
    Cause earlier = before == null || before.length == MAX_LENGTH ? null : before;
    int length = earlier == null ? 1 : earlier.length + 1;
    return new Cause(role, multiplied, earlier, length);
  }
}
