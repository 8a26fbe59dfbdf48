package io.defcon.analysis.jdk;

import io.defcon.isolation.internal.policy.Member;

/**
 * One thing that a method's code does.
 *
 * @param kind what
 * @param subject to what, as the code names it; only the owner counts where a type is meant
 */
public record Fact(Kind kind, Member subject) {
  /** The kinds. */
  public enum Kind {
    /** A static or special call. */
    CALL,
    VIRTUAL_CALL,
    /** Makes an object of a class, or a lambda of an interface. */
    ALLOCATE,
    /** Makes a lambda with this body. Its facts as a call are listed too. */
    LAMBDA,
    READ,
    /** Reads a static array only to index, measure or copy it. */
    READ_TABLE,
    WRITE,
    LOCK_THIS,
    LOCK_OTHER,
    /** Links through a bootstrap method that is not understood. */
    UNKNOWN
  }

  /** What stands for a type. */
  public static Member type(String name) {
    return new Member(name, "", "");
  }
}
