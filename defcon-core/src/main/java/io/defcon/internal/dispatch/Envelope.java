package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.flow.History;
import io.defcon.internal.flow.LabelledPart;
import java.time.Instant;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A published event. All workers share the one object. */
public final class Envelope extends History implements Message {
  private final Role role;
  private final @Nullable Cause cause;
  private final @Nullable Instant time;

  /** The queue that it was sent from, and its number there. Set before it is sent. */
  int lane;

  long serial;

  /** Whether its role may have published another in answer to the same thing. */
  boolean multiplies = true;

  /** What a node knows of its copies on other nodes. */
  public @Nullable Object crossings;

  /** The releases that have been sent. Guarded by this. */
  private @Nullable Progress progress;

  private static final class Progress {
    /** By revision, from 1. Two threads may send theirs out of order. */
    @Nullable Release[] sent = new Release[2];

    final int[] dispatchedByWorker;

    /** Which worker has taken which release's message. */
    final BitSet taken = new BitSet();

    Progress(int workers) {
      dispatchedByWorker = new int[workers];
    }

    int bit(int worker, int revision) {
      return (revision - 1) * dispatchedByWorker.length + worker;
    }
  }

  Envelope(LabelledPart[] parts, Role role, @Nullable Cause cause, @Nullable Instant time) {
    super(parts);
    this.role = role;
    this.cause = cause;
    this.time = time;
  }

  /** The message that made a state. */
  public synchronized Message senderOf(int revision) {
    return revision == 0 ? this : requireNonNull(requireNonNull(progress).sent[revision - 1]);
  }

  /** Reads it and its parts, to have them in the processor's cache. The result means nothing. */
  int touch() {
    LabelledPart[] parts = state(0);
    return (int) serial
        + parts[parts.length / 2].name().length()
        + parts[parts.length - 1].name().length();
  }

  synchronized void record(Release release, int workers) {
    progress = progress == null ? new Progress(workers) : progress;
    if (release.revision() > progress.sent.length) {
      progress.sent = Arrays.copyOf(progress.sent, 2 * release.revision());
    }
    progress.sent[release.revision() - 1] = release;
  }

  /** Counts the states up to this one as dispatched. Before any worker knows of the event. */
  public synchronized void skipTo(int revision, int workers) {
    progress = new Progress(workers);
    Arrays.fill(progress.dispatchedByWorker, revision);
  }

  synchronized void markTaken(int worker, int revision) {
    requireNonNull(progress).taken.set(progress.bit(worker, revision));
  }

  /**
   * The next release for a worker to dispatch, or null. Going by number keeps the order of merging.
   * Waiting for each one's own message keeps a secret release from bringing a public one forward.
   */
  synchronized @Nullable Release nextRelease(int worker) {
    int revision = requireNonNull(progress).dispatchedByWorker[worker] + 1;
    if (!progress.taken.get(progress.bit(worker, revision))) {
      return null;
    }
    progress.dispatchedByWorker[worker] = revision;
    return progress.sent[revision - 1];
  }

  @Override
  public Role role() {
    return role;
  }

  @Override
  public @Nullable Cause cause() {
    return cause;
  }

  @Override
  public @Nullable Instant time() {
    return time;
  }
}
