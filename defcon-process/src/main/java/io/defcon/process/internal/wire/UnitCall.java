package io.defcon.process.internal.wire;

import io.defcon.formats.bytes.WireException;
import java.util.List;

/** What a unit in a child asks of the parent. The order is part of the wire format. */
public enum UnitCall {
  CONFIG,
  CREATE_TAG,
  INPUT_LABEL,
  OUTPUT_LABEL,
  HOLDS,
  DROP_PRIVILEGE,
  CHANGE_OUT,
  CHANGE_IN_OUT,
  CHANGE_IN,
  SUBSCRIBE,
  SUBSCRIBE_MANAGED,
  SCHEDULE,
  CANCEL,
  INSTANTIATE,
  HAND_OVER,
  HANDED_OVER,
  GATE,
  LOG,
  DENIED,
  SEED,
  STOP,
  GET_EVENT,
  /** As {@link #CREATE_TAG}, with a number of the child's and the place of one of a batch's ids. */
  CREATE_TAG_WITH_ID,

  // The first argument of each of these is an event.

  CREATE_EVENT,
  CLONE_EVENT,
  PUBLISH,
  RELEASE,
  ADD_PART,
  ADD_SECRET_PART,
  ADD_VISIBLE_PARTS,
  DEL_PART,
  ATTACH_PRIVILEGES,
  READ_PART,
  PART_NAMES,
  HAS,
  GET,
  VISIBLE_PARTS;

  /** The number of an event that the running handler only reads. Neither side keeps count of it. */
  public static final long LENT = 0;

  /** The weight of calls on events that a unit may make before it waits for an answer. */
  public static final long MAX_UNANSWERED = 2 << 20;

  private static final List<UnitCall> ALL = List.of(values());

  /** The call that an ASK or TELL names. */
  public static UnitCall of(WireMessage message) throws WireException {
    if (message.number() < 0 || message.number() >= ALL.size()) {
      throw new WireException("there is no call " + message.number());
    }
    return ALL.get((int) message.number());
  }

  /** Its number on the wire. */
  @SuppressWarnings("EnumOrdinal")
  public int number() {
    return ordinal();
  }

  /** Whether it is about an event. */
  public boolean isOnEvent() {
    return compareTo(CREATE_EVENT) >= 0;
  }

  /** Whether it can change who gets a later event, and so ends a batch. */
  public boolean changesDeliveries() {
    return switch (this) {
      case CHANGE_IN_OUT, CHANGE_IN, SUBSCRIBE, SUBSCRIBE_MANAGED, CANCEL, INSTANTIATE, STOP ->
          true;
      default -> false;
    };
  }
}
