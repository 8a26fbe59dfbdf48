package io.defcon;

/** A timer that has been set. */
public interface Scheduled {
  /** Keeps the task from running. Does nothing once it has run. */
  void cancel();
}
