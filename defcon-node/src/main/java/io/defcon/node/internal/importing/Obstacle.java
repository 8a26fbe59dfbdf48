package io.defcon.node.internal.importing;

import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.TagName;

/**
 * Why a sound record cannot be delivered as things are.
 *
 * @param why the cause and the cure
 */
record Obstacle(Incident.Kind kind, String why) {
  static final Obstacle FULL_HEAP =
      new Obstacle(Incident.Kind.SET_ASIDE, "the heap was full. If that lasts, give the JVM more");

  static final Obstacle NEWER =
      new Obstacle(Incident.Kind.MALFORMED, "its protocol is newer. Run a later release here");

  static final Obstacle STRANGER =
      new Obstacle(Incident.Kind.MISADDRESSED, "it is not among the peers. List it, and restart");

  static final Obstacle EXPIRED_ADDRESS =
      new Obstacle(Incident.Kind.EXPIRED, "its address has expired. Get a new one from it");

  static final Obstacle TOO_OLD =
      new Obstacle(
          Incident.Kind.EXPIRED,
          "the lifetime that it gave has passed. Check both clocks, or raise this node's 'grace'");

  static final Obstacle UNKNOWN_TYPE =
      new Obstacle(
          Incident.Kind.SET_ASIDE,
          "a value cannot be made here. Share the same types on both nodes, and restart");

  static final Obstacle TOO_LARGE =
      new Obstacle(
          Incident.Kind.SET_ASIDE,
          "an event is over this runtime's limit VALUE_MIB. Raise that, and restart");

  static Obstacle lapsed(TagName tag) {
    return new Obstacle(
        Incident.Kind.UNTRUSTED,
        "its trust in " + tag + " ran out on the way. Give this node a new delegation to it");
  }
}
