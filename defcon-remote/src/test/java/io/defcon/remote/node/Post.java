package io.defcon.remote.node;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiPredicate;

/** Topics in memory, which a test can read, add to, hold back and take down. */
final class Post implements Transport {
  static final int MAX_RECORD_BYTES = 100_000;

  private final Map<String, List<byte[]>> topics = new HashMap<>();
  private final List<Cursor> cursors = new ArrayList<>();
  private List<byte[]> diverted;
  private boolean down;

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
    return cursors.stream().allMatch(cursor -> cursor.next >= topic(cursor.topic).size());
  }

  private List<byte[]> topic(String name) {
    return topics.computeIfAbsent(name, any -> new ArrayList<>());
  }

  private synchronized void deliver(String topic, byte[] record) {
    try {
      while (down) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return;
    }
    (diverted != null ? diverted : topic(topic)).add(record);
    notifyAll();
  }

  @Override
  public Writer writer(Incidents incidents) {
    return new Writer() {
      @Override
      public int maxRecordBytes() {
        return MAX_RECORD_BYTES;
      }

      @Override
      public void send(String topic, byte[] record) {
        deliver(topic, record);
      }

      @Override
      public CompletableFuture<Void> acknowledged() {
        return CompletableFuture.completedFuture(null);
      }

      @Override
      public void check() {}

      @Override
      public long close() {
        return 0;
      }
    };
  }

  @Override
  public Reader reader(String topic, Incidents incidents) {
    return new Cursor(topic);
  }

  private final class Cursor implements Reader {
    private final String topic;
    private volatile int next;
    private boolean woken;

    Cursor(String topic) {
      this.topic = topic;
    }

    @Override
    public void resume(long offset) {
      synchronized (Post.this) {
        next = (int) Math.max(0, offset - 1);
        cursors.remove(this);
        cursors.add(this);
      }
    }

    @Override
    public void poll(BiPredicate<Long, byte[]> taker) {
      byte[] record;
      synchronized (Post.this) {
        while (next >= topic(topic).size()) {
          if (woken) {
            return;
          }
          try {
            Post.this.wait();
          } catch (InterruptedException e) {
            throw new IllegalStateException(e);
          }
        }
        record = topic(topic).get(next);
      }
      if (taker.test((long) next, record)) {
        next++;
      }
    }

    @Override
    public void wake() {
      synchronized (Post.this) {
        woken = true;
        Post.this.notifyAll();
      }
    }

    @Override
    public void close() {
      synchronized (Post.this) {
        cursors.remove(this);
      }
    }
  }
}
