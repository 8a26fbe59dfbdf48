package io.defcon.process.internal.parent;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.childjvm.RetainedSize;
import java.util.IdentityHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How much this JVM keeps for the units of one child. The <i>charge</i> counts what they can see,
 * and may not outgrow their heap. The <i>bulk</i> counts hidden parts too, and so decides only when
 * to ask what is still needed. Thread-safe.
 */
final class MemoryAccount {
  final long heapBytes;
  private final AtomicLong charge = new AtomicLong();
  private final AtomicLong everCharged = new AtomicLong();
  private final AtomicLong bulk = new AtomicLong();

  /** Configs and large values, each charged once however many units and events have it. */
  private final IdentityHashMap<Object, Share> shares = new IdentityHashMap<>();

  private record Share(long charge, int users) {}

  MemoryAccount(long heapBytes) {
    this.heapBytes = heapBytes;
  }

  /**
   * The charge for something that the host or another unit made, which may be larger than any heap.
   */
  long capped(long bytes) {
    return Math.min(bytes, heapBytes / 16);
  }

  void add(long moreCharge, long moreBulk) {
    everCharged.addAndGet(moreCharge);
    charge.addAndGet(moreCharge);
    bulk.addAndGet(moreBulk);
  }

  void remove(long lessCharge, long lessBulk) {
    charge.addAndGet(-lessCharge);
    bulk.addAndGet(-lessBulk);
  }

  synchronized void share(Object value) {
    Share share = shares.get(value);
    if (share == null) {
      share = new Share(capped(RetainedSize.of(value, capped(heapBytes))), 0);
      add(share.charge, share.charge);
    }
    shares.put(value, new Share(share.charge, share.users + 1));
  }

  synchronized void unshare(Object value) {
    Share share = requireNonNull(shares.remove(value));
    if (share.users > 1) {
      shares.put(value, new Share(share.charge, share.users - 1));
    } else {
      remove(share.charge, share.charge);
    }
  }

  long charge() {
    return charge.get();
  }

  long everCharged() {
    return everCharged.get();
  }

  long bulk() {
    return bulk.get();
  }
}
