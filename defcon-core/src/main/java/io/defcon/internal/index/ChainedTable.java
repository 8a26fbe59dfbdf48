package io.defcon.internal.index;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A hash table whose entries are chained through themselves, so that a look-up reads one slot and
 * then the object that it wants. Units choose the keys and can make them collide, so what does not
 * fit in a short chain goes to a {@link ConcurrentHashMap}, which withstands that.
 *
 * <p>One thread writes it. Another that calls {@link #get} meanwhile may get a wrong answer, but
 * always gets one.
 *
 * @param <E> the type of the entries
 */
@SuppressWarnings({"unchecked", "ReferenceEquality"}) // Only an E is ever put in.
class ChainedTable<E extends ChainedTable.Entry> {
  /** The key of every number, whose value is in the entry's bits. */
  static final Object NUMBER = new Object();

  private static final int MAX_CHAIN = 8;
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** What a table holds. It is in at most one. */
  abstract static class Entry {
    final Object key;

    /** The key's hash code, or the bits of a number. */
    final long bits;

    private @Nullable Entry next;

    Entry(Object key, long bits) {
      this.key = key;
      this.bits = bits;
    }
  }

  private @Nullable Entry[] slots = new Entry[2];
  private volatile @Nullable Map<Object, E> overflow;
  private int size;

  final @Nullable E get(Object key, long bits) {
    @Nullable Entry[] all = slots;
    Entry entry = all[spread(bits) & (all.length - 1)];
    for (int left = MAX_CHAIN; entry != null && left > 0; left--) {
      if (entry.bits == bits && (entry.key == key || entry.key.equals(key))) {
        return (E) entry;
      }
      entry = entry.next;
    }
    Map<Object, E> others = overflow;
    return others == null ? null : others.get(boxed(key, bits));
  }

  /** Adds an entry whose key is not there, and returns it. */
  final E add(E entry) {
    if (++size > slots.length / 2) {
      resize(2 * slots.length);
    }
    link(entry);
    return entry;
  }

  /** Takes out an entry that is there. */
  final void remove(E entry) {
    size--;
    if (overflow != null && overflow.remove(boxed(entry.key, entry.bits)) != null) {
      overflow = overflow.isEmpty() ? null : overflow;
    } else {
      unlink(entry);
    }
    if (size < slots.length / 16) {
      resize(slots.length / 2);
    }
  }

  final int size() {
    return size;
  }

  final boolean isEmpty() {
    return size == 0;
  }

  final void forEach(Consumer<E> action) {
    for (Entry first : slots) {
      for (Entry entry = first; entry != null; entry = entry.next) {
        action.accept((E) entry);
      }
    }
    if (overflow != null) {
      overflow.values().forEach(action);
    }
  }

  private void link(Entry entry) {
    int slot = slot(entry.bits);
    int length = 0;
    for (Entry other = slots[slot]; other != null; other = other.next) {
      length++;
    }
    if (length < MAX_CHAIN) {
      entry.next = slots[slot];
      slots[slot] = entry;
    } else {
      entry.next = null;
      overflow = overflow == null ? new ConcurrentHashMap<>() : overflow;
      overflow.put(boxed(entry.key, entry.bits), (E) entry);
    }
  }

  private void unlink(Entry entry) {
    int slot = slot(entry.bits);
    Entry before = requireNonNull(slots[slot]);
    if (before == entry) {
      slots[slot] = entry.next;
    } else {
      while (before.next != entry) {
        before = requireNonNull(before.next);
      }
      before.next = entry.next;
    }
    entry.next = null;
  }

  private void resize(int length) {
    @Nullable Entry[] old = slots;
    slots = new Entry[length];
    for (Entry first : old) {
      Entry entry = first;
      while (entry != null) {
        Entry next = entry.next;
        link(entry);
        entry = next;
      }
    }
  }

  private int slot(long bits) {
    return spread(bits) & (slots.length - 1);
  }

  /** The top of the product depends on all the bits, whether a double's or a hash code's. */
  private static int spread(long bits) {
    return (int) Long.reverseBytes(bits * GOLDEN_RATIO);
  }

  private static Object boxed(Object key, long bits) {
    return key == NUMBER ? (Object) bits : key;
  }
}
