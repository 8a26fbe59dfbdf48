package io.defcon.isolation.internal.runtime;

/** A unit's class that has been given a hash code of its own, in place of the JVM's. */
public interface OwnIdentityHash {
  /** What stands in for its identity hash. */
  int sandboxIdentityHash();

  /** Makes a new clone draw a hash of its own. */
  void sandboxForgetHash();
}
