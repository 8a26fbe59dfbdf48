package io.defcon.internal.queue;

/**
 * Keeps the bytes of a run of events in a worker's backlog, from its place in the queue behind
 * them. The worker then pays nothing for each event.
 */
public final class BacklogCharge implements Runnable {

  /** Adds up what one sender puts in one queue. A sender extends it, to save an object. */
  public static class Counter {
    /** A charge is due when this much has been sent. */
    private static final long WRITTEN_BYTES = 128 << 10;

    /** Smaller events are in none. The limit on their number bounds them well enough. */
    private static final long LEAST_EVENT_BYTES = 256;

    /** The written size of what has been sent since the last charge. */
    protected long uncharged;

    /** Counts an event. True if that makes a charge due. */
    public final boolean count(long writtenBytes) {
      if (writtenBytes < LEAST_EVENT_BYTES) {
        return false;
      }
      uncharged += writtenBytes;
      return uncharged >= WRITTEN_BYTES;
    }

    protected final boolean isChargeDue() {
      return uncharged >= WRITTEN_BYTES;
    }

    /** Charges a backlog with all that has been counted. The result goes into the queue. */
    protected final BacklogCharge charge(Backlog backlog) {
      BacklogCharge charge = new BacklogCharge(backlog, uncharged);
      uncharged = 0;
      return charge;
    }
  }

  private final Backlog backlog;
  private final Backlog.Weight weight;

  private BacklogCharge(Backlog backlog, long writtenBytes) {
    this.backlog = backlog;
    this.weight = new Backlog.Weight(Backlog.inHeap(writtenBytes), 0);
    backlog.add(weight);
  }

  @Override
  public void run() {
    backlog.remove(weight);
  }
}
