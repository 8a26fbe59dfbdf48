package io.defcon.internal.dispatch;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.flow.History;
import io.defcon.internal.flow.LabelledPart;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A published event. All workers share the one object. */
public final class Envelope extends History implements Message {
  private final Role role;
  private final @Nullable Cause cause;
  private final @Nullable Instant time;

  /** The queue that it was sent from, and its number there. Set before it is sent. */
  int lane;

  long serial;

  /** The releases that have been sent. Guarded by this. */
  private @Nullable Progress progress;

  private static final class Progress {
    final Map<Integer, Release> sent = new HashMap<>(2);
    final int[] dispatchedByWorker;

    Progress(int workers) {
      dispatchedByWorker = new int[workers];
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
    return revision == 0 ? this : requireNonNull(requireNonNull(progress).sent.get(revision));
  }

  synchronized void record(Release release, int workers) {
    progress = progress == null ? new Progress(workers) : progress;
    progress.sent.put(release.revision(), release);
  }

  /**
   * The next release that a worker has not dispatched, or null. Taking them by number keeps the
   * order of merging, in whatever order their messages arrive.
   */
  synchronized @Nullable Release nextRelease(int worker) {
    int[] dispatched = requireNonNull(progress).dispatchedByWorker;
    Release next = progress.sent.get(dispatched[worker] + 1);
    dispatched[worker] += next == null ? 0 : 1;
    return next;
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
