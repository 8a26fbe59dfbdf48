package io.defcon.internal.message;

import org.jspecify.annotations.Nullable;

/** The roles whose events led to a callback, latest first. It tells a loop from an answer. */
public final class CauseChain {
  /** A longer chain starts again, so that an endless exchange keeps a bounded one. */
  private static final int MAX_LENGTH = 1_024;

  public final SenderRole role;

  /** Whether that event was one of several answers to the one before. */
  public final boolean multiplied;

  public final @Nullable CauseChain earlier;

  /** The written size of that event. */
  public final long writtenBytes;

  private final int length;

  /** Null if this is the first. It outlasts the start of a new chain. */
  private final @Nullable CauseChain first;

  private CauseChain(WorkerMessage message, boolean multiplied, @Nullable CauseChain before) {
    this.role = message.role();
    this.multiplied = multiplied;
    this.earlier = before == null || before.length == MAX_LENGTH ? null : before;
    this.length = earlier == null ? 1 : earlier.length + 1;
    this.writtenBytes = Envelope.of(message.state()).writtenBytes();
    this.first = before == null ? null : before.first();
  }

  /** The earliest that is known. */
  public CauseChain first() {
    return first == null ? this : first;
  }

  /** Whose event set off what has led to a message, as far as that was traced. */
  public static TenantAccount inputOf(WorkerMessage message) {
    CauseChain cause = message.cause();
    return (cause == null ? message.role() : cause.first().role).tenant();
  }

  /** The cause of whatever is done in answer to a message. */
  public static CauseChain after(WorkerMessage message) {
    SenderRole role = message.role();
    CauseChain before = message.cause();
    boolean multiplied = message instanceof Envelope event && event.multiplies();
    if (before != null && before.role == role && before.multiplied == multiplied) {
      return before;
    }
    return new CauseChain(message, multiplied, before);
  }
}
