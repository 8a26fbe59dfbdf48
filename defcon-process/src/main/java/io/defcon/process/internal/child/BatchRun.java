package io.defcon.process.internal.child;

import java.util.List;

/** Deliveries that came together, and are run one after another with no wait for the parent. */
final class BatchRun {
  /** The parent puts off undeploying and the like until a batch ends. */
  private static final long MAX_NANOS = 10_000_000;

  private final List<Long> tagIds;
  private final long began = System.nanoTime();
  private int tagsMade;
  private boolean over;

  BatchRun(List<Long> tagIds) {
    this.tagIds = tagIds;
  }

  /** The place of an id for a new tag, or -1 if none is left. */
  int takeTagId() {
    return tagsMade < tagIds.size() ? tagsMade++ : -1;
  }

  long tagId(int place) {
    return tagIds.get(place);
  }

  /** Makes the running callback the last. */
  void end() {
    over = true;
  }

  /** Asked once, as a callback returns. */
  boolean goesOn() {
    over |= System.nanoTime() - began > MAX_NANOS;
    return !over;
  }

  boolean isOver() {
    return over;
  }
}
