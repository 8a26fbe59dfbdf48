package io.defcon.internal.index;

import io.defcon.internal.flow.Column;
import io.defcon.internal.flow.IndexReading;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * What other threads can know of an index: whether an event could match anything in it. It errs
 * towards "could". It depends on every unit's filters, which only the time that an event takes can
 * show.
 *
 * <p>It is a Bloom filter of the index's tree, with bits for the ways to each node. Bits are never
 * cleared, so a subscription that is replaced by another leaves no gap; a new summary takes this
 * one's place now and then.
 */
@SuppressWarnings("ReferenceEquality") // A node is in one place.
public final class IndexSummary {
  private static final int BITS = 16;
  private static final int MAX_STEPS = 256;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  // A place in the tree is a hash of the way there. These are the steps that are not keys.
  private static final long ROOT = 1;
  private static final long END = 0x5851F42D4C957F2DL;
  private static final long ANY_VALUE = 0x2545F4914F6CDD1DL;

  /** Stands for the places below one that has been counted as an end. */
  private static final long COVERED = 0;

  private final AtomicLongArray words = new AtomicLongArray(1 << (BITS - 6));
  private volatile int changes;

  /** Sums up a tree. */
  IndexSummary(IndexNode root) {
    addAll(root);
  }

  /** Any thread. A number that changes whenever it comes to cover more. */
  public int changes() {
    return changes;
  }

  /** Any thread. False only if no subscription can match the event. */
  public boolean couldMatch(IndexReading event) {
    return search(ROOT, event, MAX_STEPS) < 0;
  }

  /** Gives how many steps are left, or less than 0 if it has found an end or run out. */
  private int search(long place, IndexReading event, int steps) {
    int left = has(next(place, END)) ? -1 : steps;
    Column[] columns = event.columns();
    for (int i = 0; i < columns.length && left >= 0; i++) {
      long branch = next(place, event.name(columns[i]).hashCode());
      left--;
      if (has(branch)) {
        long child = next(branch, IndexBranch.bitsOf(event.value(columns[i])));
        left = has(next(branch, ANY_VALUE)) ? -1 : has(child) ? search(child, event, left) : left;
      }
    }
    return left;
  }

  /** Covers a node that has a subscription. */
  void add(IndexNode node) {
    long place = placeOf(node);
    if (place != COVERED) {
      set(next(place, END));
    }
  }

  private void addAll(IndexNode node) {
    if (node.size() > 0) {
      add(node);
    }
    for (IndexBranch branch : node.branches()) {
      if (branch.anyValue != null || branch.spans != null) {
        addAnyValue(placeOf(node), branch);
      }
      branch.forEach(this::addAll);
    }
  }

  /** Sets the bits on the way to a node. */
  private long placeOf(IndexNode node) {
    IndexBranch via = node.via;
    if (via == null) {
      return ROOT;
    }
    long above = placeOf(via.parent);
    if (above == COVERED || via.isDotted || via.get(node.key, node.bits) != node) {
      addAnyValue(above, via);
      return COVERED;
    }
    long branch = next(above, via.name.hashCode());
    long place = next(branch, node.bits);
    set(branch);
    set(place);
    return place;
  }

  private void addAnyValue(long above, IndexBranch via) {
    if (above != COVERED) {
      for (String name : via.names()) {
        long branch = next(above, name.hashCode());
        set(next(branch, ANY_VALUE));
        set(branch);
      }
    }
  }

  /** Never {@link #COVERED}. */
  private static long next(long place, long step) {
    return ((Long.rotateLeft(place, 29) + step) * GOLDEN_RATIO) | 1;
  }

  private boolean has(long place) {
    int bit = (int) (place >>> (Long.SIZE - BITS));
    return (words.get(bit >>> 6) & (1L << (bit & 63))) != 0;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the worker writes.
  private void set(long place) {
    if (!has(place)) {
      int bit = (int) (place >>> (Long.SIZE - BITS));
      words.set(bit >>> 6, words.get(bit >>> 6) | (1L << (bit & 63)));
      changes++;
    }
  }
}
