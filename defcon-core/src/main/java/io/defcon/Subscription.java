package io.defcon;

/** A standing request for events. */
public interface Subscription {
  /** Ends it; events not yet handed over are skipped. Any thread may call this, and again. */
  void cancel();
}
