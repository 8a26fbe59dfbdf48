package io.defcon.remote.node;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.kafka.Transport;
import io.defcon.node.internal.trust.Peer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/** Topics in memory, which a test can read, add to, hold back and take down. */
final class MemoryTransport implements Transport {
  static final int MAX_RECORD_BYTES = 100_000;

  private final Map<String, List<byte[]>> topics = new HashMap<>();
  private final List<Cursor> cursors = new ArrayList<>();
  private List<byte[]> diverted;
  private boolean down;
  volatile Runnable onSend = () -> {};

  synchronized List<byte[]> records(String topic) {
    return List.copyOf(topic(topic));
  }

  synchronized int total() {
    return topics.values().stream().mapToInt(List::size).sum();
  }

  synchronized void append(String topic, byte[] record) {
    topic(topic).add(record);
    notifyAll();
  }

  /** What is sent goes to this list from now on or, for null, to its topic again. */
  synchronized void divert(List<byte[]> to) {
    diverted = to;
  }

  synchronized void setDown(boolean isDown) {
    down = isDown;
    notifyAll();
  }

  /** Whether each node that has started has read all of its topic. */
  synchronized boolean isRead() {
    return cursors.stream()
        .allMatch(cursor -> cursor.polled && cursor.next >= topic(cursor.topic).size());
  }

  /** Drops what a topic has, as retention would. */
  synchronized void wipe(String topic) {
    topic(topic).replaceAll(record -> null);
  }

  private List<byte[]> topic(String name) {
    return topics.computeIfAbsent(name, any -> new ArrayList<>());
  }

  @Override
  public Writer writer(IncidentReporter incidents, int peers) {
    return new Writer() {
      private volatile boolean closed;
      private final AtomicLong acknowledged = new AtomicLong();
      private final AtomicLong unanswered = new AtomicLong();

      @Override
      public int maxRecordBytes() {
        return MAX_RECORD_BYTES;
      }

      @Override
      public int maxRecordBytes(Peer peer) {
        return MAX_RECORD_BYTES;
      }

      @Override
      public void send(Peer peer, List<byte[]> records, int events) {
        onSend.run();
        synchronized (MemoryTransport.this) {
          while (down && !closed) {
            pause();
          }
          if (closed) {
            unanswered.addAndGet(events);
            return;
          }
          (diverted != null ? diverted : topic(peer.address.topic())).addAll(records);
          acknowledged.addAndGet(records.size());
          MemoryTransport.this.notifyAll();
        }
      }

      @Override
      public CompletableFuture<Void> answered() {
        return CompletableFuture.completedFuture(null);
      }

      @Override
      public void check() {}

      @Override
      public long acknowledged() {
        return acknowledged.get();
      }

      @Override
      public void close() {
        closed = true;
      }

      @Override
      public long unanswered() {
        return unanswered.get();
      }
    };
  }

  private synchronized void pause() {
    try {
      wait(20);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public Reader reader(String topic, IncidentReporter incidents) {
    return new Cursor(topic);
  }

  private final class Cursor implements Reader {
    private final String topic;
    private volatile int next;
    private volatile boolean polled;

    Cursor(String topic) {
      this.topic = topic;
    }

    @Override
    public void resume(long offset) {
      synchronized (MemoryTransport.this) {
        next = (int) Math.max(0, offset - 1);
        cursors.remove(this);
        cursors.add(this);
      }
    }

    @Override
    public void poll(Taker taker) {
      polled = true;
      synchronized (MemoryTransport.this) {
        if (next >= topic(topic).size()) {
          pause();
        }
      }
      offer(taker);
    }

    @Override
    public boolean drain(Taker taker) {
      polled = true;
      for (int end = records(topic).size(); next < end; ) {
        if (!offer(taker)) {
          return false;
        }
      }
      return true;
    }

    private boolean offer(Taker taker) {
      byte[] record;
      synchronized (MemoryTransport.this) {
        while (next < topic(topic).size() && topic(topic).get(next) == null) {
          next++;
        }
        record = next < topic(topic).size() ? topic(topic).get(next) : null;
      }
      boolean taken = record != null && taker.take(next, record);
      next += taken ? 1 : 0;
      return taken;
    }

    @Override
    public void wake() {}

    @Override
    public void close() {
      synchronized (MemoryTransport.this) {
        cursors.remove(this);
      }
    }
  }
}
