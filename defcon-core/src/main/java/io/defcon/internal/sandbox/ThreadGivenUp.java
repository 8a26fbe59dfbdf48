package io.defcon.internal.sandbox;

/**
 * Unwinds a thread that has come back from a callback after another took its place. The runtime's
 * frames must let it pass, and touch nothing on the way.
 */
public final class ThreadGivenUp extends Stop {
  private static final long serialVersionUID = 1L;

  ThreadGivenUp() {}
}
