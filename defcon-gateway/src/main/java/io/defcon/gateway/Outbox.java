package io.defcon.gateway;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait for one stream. A worker only ever adds to the queue, so a client that
 * reads slowly holds nobody up. Thread-safe; only counters are called with its lock held.
 */
final class Outbox {
  private static final int BATCH_BYTES = 64 << 10;

  /** How long a stream may take to open, or its client to read why it was closed. */
  private static final Duration GRACE = Duration.ofSeconds(60);

  final String client;

  /** Of all the client's streams. */
  private final Backlog owed;

  private final Outboxes all;
  private final Instant until;
  private final Consumer<Outbox> detach;
  private final Callback sent = Callback.from(this::sent, failure -> abort());
  private final Runnable pump = this::pump;

  // Guarded by this.
  private Deque<Message> queue = new ArrayDeque<>();
  private List<Message> writing = List.of();
  private @Nullable Message hello;
  private @Nullable Wire wire;
  private @Nullable Ending ending;
  private @Nullable Instant waitingSince;
  private boolean busy;
  private boolean beatDue;
  private boolean detached;
  private boolean gone;

  // Changed under the lock.
  private final Backlog queued = new Backlog();
  private volatile long writingBytes;

  /** {@code detach} stops the messages. It is called once or twice, as the stream ends. */
  Outbox(Outboxes all, String client, Instant until, Consumer<Outbox> detach) {
    this.all = all;
    this.client = client;
    this.owed = all.backlogOf(client);
    this.until = until;
    this.detach = detach;
  }

  long bytes() {
    return queued.bytes() + writingBytes;
  }

  synchronized boolean isCutOff() {
    return ending == Ending.TOO_SLOW;
  }

  synchronized void greet(Message first) {
    hello = first;
  }

  /** Begins to send, once the connection is open. */
  void start(Wire opened) {
    boolean late;
    synchronized (this) {
      wire = opened;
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
  boolean offer(Message message) {
    boolean idle;
    synchronized (this) {
      if (ending != null || gone) {
        return true;
      } else if (!queue.isEmpty() && queued.bytes() + queued.costOf(message) > all.maxBytesEach) {
        drop();
        ending = Ending.TOO_SLOW;
        return false;
      }
      queue.add(message);
      hold(message);
      idle = !busy;
    }
    if (idle) {
      wake();
    }
    return true;
  }

  /** Sends what waits, unless the client is too slow for that, and then the reason. */
  void end(Ending why) {
    boolean first;
    synchronized (this) {
      if (why == Ending.TOO_SLOW || why == Ending.EXPIRED) {
        drop();
        ending = why;
      } else if (ending == null) {
        ending = why;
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
  void abort() {
    Wire lost;
    synchronized (this) {
      if (gone) {
        return;
      }
      lost = wire;
      gone = true;
      drop();
      written();
    }
    all.forget(this);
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

  /** Called every few seconds. */
  void sweep(Instant now) {
    boolean overdue;
    boolean open;
    synchronized (this) {
      open = ending == null;
      if (waitingSince == null && (wire == null || !open)) {
        waitingSince = now;
      }
      overdue = waitingSince != null && !now.isBefore(waitingSince.plus(GRACE));
    }
    if (overdue) {
      abort();
    } else if (open && now.isAfter(until)) {
      end(Ending.EXPIRED);
    } else {
      heartbeat();
    }
  }

  private void hold(Message message) {
    queued.add(message);
    owed.add(message);
    all.hold(message);
  }

  private void release(Message message) {
    owed.remove(message);
    all.release(message);
  }

  private void drop() {
    queue.forEach(queued::remove);
    queue.forEach(this::release);
    queue = new ArrayDeque<>();
  }

  private void written() {
    writing.forEach(this::release);
    writing = List.of();
    writingBytes = 0;
  }

  private void wake() {
    synchronized (this) {
      boolean due = hello != null || !queue.isEmpty() || ending != null || beatDue;
      if (busy || gone || wire == null || !due) {
        return;
      }
      busy = true;
    }
    all.run(pump);
  }

  private void sent() {
    synchronized (this) {
      written();
      busy = false;
    }
    wake();
  }

  private void pump() {
    List<Message> batch = new ArrayList<>();
    Wire to;
    Ending last;
    synchronized (this) {
      if (gone) {
        return;
      }
      to = requireNonNull(wire);
      last = ending;
      beatDue = false;
      if (hello != null) {
        queue.addFirst(hello);
        hold(hello);
        hello = null;
      }
      long taken = 0;
      while (!queue.isEmpty() && taken < BATCH_BYTES) {
        Message next = queue.remove();
        queued.remove(next);
        taken += next.weight();
        batch.add(next);
      }
      writingBytes = taken;
      writing = batch;
    }
    try {
      if (!batch.isEmpty()) {
        all.meters.sent.add(batch.size());
        to.send(batch, sent);
      } else if (last != null) {
        to.end(last, Callback.from(this::abort));
      } else {
        to.heartbeat(sent);
      }
    } catch (RuntimeException e) {
      abort();
    }
  }
}
