package io.defcon.remote.node;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The latest events to have crossed, so that a later state can find its event. Thread-safe. */
final class Crossings {
  private static final long MAX_WEIGHT = 64 << 20;

  /** Comparable, so that ids which a peer chose to collide are still quick to find. */
  private record Key(String peer, long id, boolean home) implements Comparable<Key> {
    private static final Comparator<Key> ORDER =
        Comparator.comparingLong(Key::id).thenComparing(Key::peer).thenComparing(Key::home);

    static Key of(Crossing crossing) {
      return new Key(crossing.peer.name, crossing.id, crossing.home);
    }

    @Override
    public int compareTo(Key other) {
      return ORDER.compare(this, other);
    }
  }

  private final int capacity;
  private final Map<Key, Crossing> byKey = new HashMap<>();
  private final Queue<Crossing> oldestFirst = new ArrayDeque<>();
  private long weight;

  Crossings(int capacity) {
    this.capacity = capacity;
  }

  synchronized @Nullable Crossing find(Peer peer, long id, boolean home) {
    return byKey.get(new Key(peer.name, id, home));
  }

  /** Notes a step of that many bytes. One that was forgotten is remembered again. */
  synchronized void remember(Crossing crossing, long bytes) {
    if (crossing.weight == 0) {
      byKey.put(Key.of(crossing), crossing);
      oldestFirst.add(crossing);
    }
    crossing.weight += bytes + 1;
    weight += bytes + 1;
    while (oldestFirst.size() > capacity || weight > MAX_WEIGHT) {
      Crossing oldest = oldestFirst.remove();
      byKey.remove(Key.of(oldest), oldest);
      weight -= oldest.weight;
      oldest.weight = 0;
    }
  }
}
