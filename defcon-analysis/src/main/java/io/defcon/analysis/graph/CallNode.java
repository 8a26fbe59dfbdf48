package io.defcon.analysis.graph;

import io.defcon.isolation.internal.policy.Member;

/**
 * A place in the call graph.
 *
 * @param kind what sort
 * @param member what it is of
 */
public record CallNode(Kind kind, Member member) {
  /** The sorts. Those from {@link #NATIVE} on are targets: ways for units to share or reach out. */
  public enum Kind {
    /** One method's code. */
    BODY,
    /** Any method that a virtual call could select. */
    DISPATCH,
    /** An object of a type exists, so that its contract methods can be called. */
    OBJECT,
    /** A static field's constant objects exist. */
    CONSTANT,
    NATIVE,
    STATIC_READ,
    STATIC_WRITE,
    LOCK,
    DENIED,
    UNKNOWN;

    boolean isTarget() {
      return compareTo(NATIVE) >= 0;
    }
  }

  /** A step of a call path. */
  @Override
  public String toString() {
    return kind == Kind.OBJECT ? "a " + member.owner().replace('/', '.') : member.toString();
  }
}
