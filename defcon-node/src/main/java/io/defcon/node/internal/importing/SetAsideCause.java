package io.defcon.node.internal.importing;

import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.TagName;

/**
 * Why a sound record cannot be delivered as things are.
 *
 * @param why the cause and the cure
 */
record SetAsideCause(Incident.Kind kind, String why) {
  static final SetAsideCause FULL_HEAP =
      new SetAsideCause(
          Incident.Kind.SET_ASIDE, "the heap was full. If that lasts, give the JVM more");

  static final SetAsideCause NEWER =
      new SetAsideCause(Incident.Kind.MALFORMED, "its protocol is newer. Run a later release here");

  static final SetAsideCause STRANGER =
      new SetAsideCause(
          Incident.Kind.MISADDRESSED, "it is not among the peers. List it, and restart");

  static final SetAsideCause EXPIRED_ADDRESS =
      new SetAsideCause(Incident.Kind.EXPIRED, "its address has expired. Get a new one from it");

  static final SetAsideCause TOO_OLD =
      new SetAsideCause(
          Incident.Kind.EXPIRED,
          "the lifetime that it gave has passed. Check both clocks, or raise this node's 'grace'");

  static final SetAsideCause UNKNOWN_TYPE =
      new SetAsideCause(
          Incident.Kind.SET_ASIDE,
          "a value cannot be made here. Share the same types on both nodes, and restart");

  static final SetAsideCause TOO_LARGE =
      new SetAsideCause(
          Incident.Kind.SET_ASIDE,
          "an event is over this runtime's limit VALUE_MIB. Raise that, and restart");

  /** Whether it holds for the sender's next record too. */
  boolean barsSender() {
    return equals(STRANGER) || equals(EXPIRED_ADDRESS) || equals(FULL_HEAP);
  }

  static SetAsideCause lapsed(TagName tag) {
    return new SetAsideCause(
        Incident.Kind.UNTRUSTED,
        "its trust in " + tag + " ran out on the way. Give this node a new delegation to it");
  }
}
