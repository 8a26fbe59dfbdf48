package io.defcon.process.internal.wire;

/** What a message is for. The order is part of the wire format. */
public enum MessageKind {
  // From the parent. From CREATE to STOP, the message's number is the unit's.

  /** One item of the jar that is on its way. */
  PIECE,
  /** The pieces are the jar of this number. The values are those of jars to let go of. */
  LOAD,
  /** The units that have ended. */
  FORGET,
  /** Asks what the units no longer hold, after a full collection if the number is 1. */
  SWEEP,
  /** A jar's number, a class's name, the time for a callback, and pairs of a limit and a count. */
  CREATE,
  /** The clocks, the room left in a label, and pairs of a key and a small value of the config. */
  START,
  /** The clocks, a subscription or 0 for a managed instance, and an event. */
  DELIVER,
  /** The clocks and a timer. */
  FIRE,
  /** The clocks. */
  RUN,
  /** The clocks. */
  SNAPSHOT,
  /** The clocks. */
  STOP,
  /** The results of the call that was asked for. */
  RETURN,
  /** The class and message of what that call threw. */
  THROW,
  /** That call is to unwind the unit, whatever it catches. */
  UNWIND,

  // From the child.

  /** A {@link UnitCall} by its number, with arguments. The child waits for the answer. */
  ASK,
  /** The same for a call that cannot fail, and gets no answer. */
  TELL,
  /**
   * The end of a callback, with any result, or of a LOAD or SWEEP. In a batch, the number is 1 if
   * the next delivery follows.
   */
  DONE,
  /** What a callback or LOAD threw. */
  FAILED,
  /** The limit that a callback passed, and where. */
  OVERRAN,
  /** Pairs of a reference that the unit of this number has lost, and how often it had got it. */
  DROPPED,

  // From the parent.
  /** Begins a batch. The values are ids for the tags that its units make. */
  BATCH,
  /** A subscription and an event, for the unit of this number, as part of a batch. */
  QUEUED,
  /** Ends a batch, and has the child run it. */
  GO;

  /** Whether it runs a unit's code. */
  public boolean isCallback() {
    return compareTo(START) >= 0 && compareTo(STOP) <= 0;
  }
}
