package io.defcon.gateway.internal.stream;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.transfer.ByteBacklog;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait for one stream. A worker only ever adds to the queue, so a client that
 * reads slowly holds nobody up. Thread-safe; only counters are called with its lock held.
 */
public final class StreamQueue {
  private static final int BATCH_BYTES = 64 << 10;

  /** How long a stream may take to open, or its client to read why it was closed. */
  private static final Duration GRACE = Duration.ofSeconds(60);

  /** With the time since its last answer, this makes a minute of silence. */
  private static final Duration PONG_TIME = Duration.ofSeconds(45);

  final OpenStreams.OfClient client;
  final StreamIds ids;

  private final OpenStreams all;
  private final Instant until;
  private final Consumer<StreamQueue> detach;
  private final Runnable pump = this::pump;

  // Guarded by this.
  private Deque<StreamMessage> queue = new ArrayDeque<>();
  private List<StreamMessage> writing = List.of();
  private @Nullable StreamMessage hello;
  private @Nullable StreamConnection connection;
  private @Nullable CloseReason closeReason;
  private @Nullable Instant waitingSince;
  private @Nullable Instant pingedAt;
  private long unsent;
  private boolean busy;
  private boolean wasBusyAtSweep;
  private boolean beatDue;
  private boolean detached;
  private boolean gone;

  // Changed under the lock.
  private final ByteBacklog queued;
  private volatile long writingBytes;

  /** {@code detach} stops the messages. It is called once or twice, as the stream ends. */
  StreamQueue(
      OpenStreams all,
      OpenStreams.OfClient client,
      StreamIds ids,
      Instant until,
      Consumer<StreamQueue> detach) {
    this.all = all;
    this.client = client;
    this.ids = ids;
    this.queued = ByteBacklog.part(all.maxBytesEach);
    this.until = until;
    this.detach = detach;
  }

  long bytes() {
    return queued.bytes() + writingBytes;
  }

  public synchronized boolean isCutOff() {
    return closeReason == CloseReason.TOO_SLOW;
  }

  /** How many matches it has dropped. */
  public synchronized long unsent() {
    return unsent;
  }

  synchronized void greet(StreamMessage first) {
    hello = first;
  }

  /** Begins to send, once the connection is open. */
  public void start(StreamConnection opened) {
    boolean late;
    synchronized (this) {
      connection = opened;
      waitingSince = null;
      late = gone;
    }
    if (late) {
      opened.abort();
    } else {
      wake();
    }
  }

  /** Returns false if that is too much. The caller then ends the stream. */
  boolean offer(StreamMessage message) {
    boolean idle;
    synchronized (this) {
      if (closeReason != null || gone) {
        return true;
      }
      queue.add(message);
      hold(message);
      if (queue.size() > 1 && queued.isFull()) {
        dropWaiting();
        closeReason = CloseReason.TOO_SLOW;
        return false;
      }
      idle = !busy;
    }
    if (idle) {
      wake();
    }
    return true;
  }

  /** Sends what waits, unless the client is too slow for that, and then the reason. */
  public void end(CloseReason why) {
    boolean first;
    synchronized (this) {
      if (why == CloseReason.TOO_SLOW || why == CloseReason.EXPIRED) {
        dropWaiting();
        closeReason = why;
      } else if (closeReason == null) {
        closeReason = why;
      }
      first = !detached;
      detached = true;
    }
    if (first) {
      all.run(() -> detach.accept(this));
    }
    wake();
  }

  /** Ends it without a word: the connection is lost, or has been closed. */
  public void abort() {
    StreamConnection lost;
    synchronized (this) {
      if (gone) {
        return;
      }
      lost = connection;
      gone = true;
      dropWaiting();
      countUnsent(writing);
      written();
    }
    client.streams().remove(this);
    all.run(() -> detach.accept(this));
    if (lost != null) {
      lost.abort();
    }
  }

  void heartbeat() {
    synchronized (this) {
      beatDue = true;
    }
    wake();
  }

  /** Notes that the client has sent something, and so is alive. */
  public synchronized void heard() {
    pingedAt = null;
  }

  public synchronized boolean awaitsPong() {
    return pingedAt != null;
  }

  /** Called every few seconds. */
  void sweep(Instant now) {
    boolean overdue;
    boolean open;
    synchronized (this) {
      open = closeReason == null;
      if (waitingSince == null && (connection == null || !open)) {
        waitingSince = now;
      } else if (!awaitsPong() && connection != null && connection.isAnswered()) {
        pingedAt = now;
      }
      wasBusyAtSweep = busy;
      overdue = isPast(waitingSince, GRACE, now) || (open && isPast(pingedAt, PONG_TIME, now));
    }
    if (overdue) {
      abort();
    } else if (open && now.isAfter(until)) {
      end(CloseReason.EXPIRED);
    } else {
      heartbeat();
    }
  }

  private static boolean isPast(@Nullable Instant start, Duration time, Instant now) {
    return start != null && !now.isBefore(start.plus(time));
  }

  private void hold(StreamMessage message) {
    message.enter(queued);
    message.enter(client.backlog());
    message.enter(all.waiting);
  }

  private void release(StreamMessage message) {
    message.leave(client.backlog());
    message.leave(all.waiting);
  }

  /** Only for a stream that is ending, whose last message says how many matches these were. */
  synchronized void dropWaiting() {
    countUnsent(queue);
    queue.forEach(message -> message.leave(queued));
    queue.forEach(this::release);
    queue = new ArrayDeque<>();
  }

  private void countUnsent(Collection<StreamMessage> messages) {
    long matches = messages.stream().filter(StreamMessage::isMatch).count();
    unsent += matches;
    all.dropped(client, matches);
  }

  private void written() {
    writing.forEach(this::release);
    writing = List.of();
    writingBytes = 0;
  }

  private void wake() {
    synchronized (this) {
      boolean due = hello != null || !queue.isEmpty() || closeReason != null || beatDue;
      if (busy || gone || connection == null || !due) {
        return;
      }
      busy = true;
    }
    all.run(pump);
  }

  /** Notes that the last batch or heartbeat is written. */
  public void sent() {
    synchronized (this) {
      if (wasBusyAtSweep && !writing.isEmpty()) {
        // A write that had to wait shows a reader, though the ping may lie far ahead of it.
        pingedAt = null;
      }
      wasBusyAtSweep = false;
      written();
      busy = false;
    }
    wake();
  }

  private void pump() {
    if (Instant.now().isAfter(until)) {
      end(CloseReason.EXPIRED);
    }
    StreamConnection to;
    CloseReason last;
    List<StreamMessage> batch;
    synchronized (this) {
      if (gone) {
        return;
      }
      to = requireNonNull(connection);
      last = closeReason;
      // Before what waits, or a stream that is never idle would never be asked for a sign of life.
      batch = beatDue && hello == null && last == null ? List.of() : takeBatch();
      beatDue &= !batch.isEmpty();
    }
    try {
      if (!batch.isEmpty()) {
        all.meters.sent.add(batch.size());
        to.send(batch, ids);
      } else if (last != null) {
        to.end(last, last.message(unsent()));
      } else {
        to.heartbeat();
      }
    } catch (RuntimeException e) {
      abort();
    }
  }

  private List<StreamMessage> takeBatch() {
    if (hello != null) {
      queue.addFirst(hello);
      hold(hello);
      hello = null;
    }
    List<StreamMessage> batch = new ArrayList<>();
    long taken = 0;
    while (!queue.isEmpty() && taken < BATCH_BYTES) {
      StreamMessage next = queue.remove();
      taken += next.weight();
      writingBytes = taken;
      next.leave(queued);
      batch.add(next);
    }
    writing = batch;
    return batch;
  }
}
