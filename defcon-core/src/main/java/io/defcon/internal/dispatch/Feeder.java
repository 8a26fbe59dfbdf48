package io.defcon.internal.dispatch;

/** A deployment, as the hard limit on the backlog sees it. */
public interface Feeder {
  /** Whether the host has exempted it. */
  boolean isEssential();

  /** Whether its waiting events are to be dropped. */
  boolean isDiscarded();

  /** Fails it and discards its events. Any thread. */
  void failAsRunaway(String reason);
}
