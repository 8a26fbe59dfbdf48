package io.defcon.process.internal.parent;

import io.defcon.Event;
import io.defcon.Tag;
import io.defcon.formats.bytes.ValueReferences;
import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.RetainedSize;
import io.defcon.process.internal.wire.UnitCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The objects that one unit in a child can name, by number. Nothing else is within its reach, so it
 * can neither forge a tag nor use another unit's event. Thread-safe.
 */
final class ParentReferences implements ValueReferences {
  private static final long OVERHEAD = 160;

  /** So large a thing is measured no further. A few dozen of them bring on a full sweep. */
  private static final long LARGE = 1 << 20;

  /** One thing counts for no more, since many may share what makes it so large. */
  private static final long MOST_BULK = 16 << 20;

  /** More than the drafts that can be on their way. */
  private static final long MAX_UNKNOWN = UnitCall.MAX_UNANSWERED / 48;

  private static final class Entry {
    final long number;
    Object value;
    long charge;
    long bulk;

    /** The large values in an event, which are charged apart from it. */
    List<Object> large = List.of();

    /** How many sendings the child has not reported lost. At zero it is not charged for. */
    long count;

    Entry(long number, Object value, long charge, long bulk) {
      this.number = number;
      this.value = value;
      this.charge = OVERHEAD + charge;
      this.bulk = OVERHEAD + bulk;
    }
  }

  /** A number, and how many of its sendings are still to be taken off its count. */
  private record Loss(long number, long times) {}

  private final MemoryAccount memory;
  private final Map<String, Class<?>> shared;
  private final Map<Long, Entry> entries = new HashMap<>(4);

  /** The tags and unshared values among them, each of which has one number. */
  private final IdentityHashMap<Object, Entry> values = new IdentityHashMap<>(2);

  /**
   * Lost while the unit ran. A call that makes or names one may still be on its way, on another
   * connection.
   */
  private final List<Loss> dying = new ArrayList<>(0);

  private boolean running;
  private long lastNumber;

  ParentReferences(MemoryAccount memory, Map<String, Class<?>> shared) {
    this.memory = memory;
    this.shared = shared;
  }

  @Override
  public Map<String, Class<?>> shared() {
    return shared;
  }

  @Override
  public synchronized long numberOf(Object value) {
    Entry entry = values.get(value);
    if (entry == null) {
      entry = enter(value, 0, Math.min(RetainedSize.of(value, LARGE), MOST_BULK));
    }
    count(entry, 1);
    return entry.number;
  }

  /** A tag that the unit has made, and is about to be sent. Its name stays in this JVM. */
  synchronized Tag created(Tag tag, long weight) {
    enter(tag, weight, weight);
    return tag;
  }

  private Entry enter(Object value, long charge, long bulk) {
    Entry entry = new Entry(++lastNumber, value, charge, bulk);
    entries.put(entry.number, entry);
    values.put(value, entry);
    return entry;
  }

  @Override
  public boolean hasOriginals() {
    return true;
  }

  @Override
  public void unsent(long number) {
    dropped(number, 1);
  }

  @Override
  public Tag tag(long number, long shownId) throws WireException {
    return get(number, Tag.class);
  }

  @Override
  public synchronized Object unshared(long number, String type) throws WireException {
    Object value = get(number, Object.class);
    if (!values.containsKey(value)) {
      throw new WireException("it passes as a value what is none");
    }
    return value;
  }

  synchronized <T> T get(long number, Class<T> type) throws WireException {
    Entry entry = entries.get(number);
    if (entry == null || !type.isInstance(entry.value)) {
      throw new WireException("a unit names a " + type.getSimpleName() + " that it was not given");
    }
    return type.cast(entry.value);
  }

  /** Numbers a delivery, of which the unit can see this many bytes and these large values. */
  synchronized long received(Event event, long small, List<Object> large) {
    long bulk = Math.min(RetainedSize.behind(event, LARGE), MOST_BULK);
    Entry entry = new Entry(++lastNumber, event, memory.capped(small), bulk);
    entry.large = large;
    put(entry);
    return lastNumber;
  }

  /**
   * Puts the real delivery in place of the one that only showed it. The unit may have lost it
   * already.
   */
  synchronized void replace(long number, Event event) {
    Entry entry = entries.get(number);
    if (entry != null) {
      entry.value = event;
    }
  }

  /** Keeps a tag that the unit has made, under the number that the child chose. */
  synchronized void madeTag(long number, Tag tag, long weight) throws WireException {
    made(number, tag, weight);
    values.put(tag, entries.get(number));
  }

  /** Keeps a draft, subscription or timer under the number that the child chose. */
  synchronized void made(long number, Object value, long weight) throws WireException {
    if (number >= 0 || entries.containsKey(number)) {
      throw new WireException("a unit's number is not a new one");
    }
    put(new Entry(number, value, weight, weight));
  }

  /** An event has been given more to keep alive. */
  synchronized void grown(long number, long charge, long bulk) {
    Entry entry = entries.get(number);
    if (entry != null) {
      entry.charge += charge;
      entry.bulk += bulk;
      if (entry.count > 0) {
        memory.add(charge, bulk);
      }
    }
  }

  /** An event now holds parts of another too. */
  synchronized void copied(long from, long to) {
    Entry source = entries.get(from);
    Entry copy = entries.get(to);
    if (source != null && copy != null && from != to) {
      grown(to, memory.capped(source.charge), Math.min(source.bulk, MOST_BULK));
      if (copy.count > 0 && !source.large.isEmpty()) {
        Set<Object> all = Collections.newSetFromMap(new IdentityHashMap<>());
        all.addAll(copy.large);
        all.addAll(source.large);
        all.forEach(memory::share);
        copy.large.forEach(memory::unshare);
        copy.large = List.copyOf(all);
      }
    }
  }

  private void put(Entry entry) {
    entries.put(entry.number, entry);
    count(entry, 1);
  }

  private void count(Entry entry, long change) {
    long count = Math.max(0, entry.count + change);
    if (entry.count == 0 && count > 0) {
      memory.add(entry.charge, entry.bulk);
      entry.large.forEach(memory::share);
    } else if (entry.count > 0 && count == 0) {
      memory.remove(entry.charge, entry.bulk);
      entry.large.forEach(memory::unshare);
    }
    entry.count = count;
  }

  /** The child has lost its object for a number, which it had been sent this often. */
  synchronized void dropped(long number, long times) {
    Entry entry = entries.get(number);
    if (entry != null && !(entry.value instanceof Event || values.containsKey(entry.value))) {
      return; // The runtime would still keep a subscription or timer.
    } else if (entry != null) {
      count(entry, -Math.max(0, times));
    }
    if (entry != null && entry.count > 0) {
      return;
    } else if (!running) {
      remove(number);
    } else if (dying.size() < entries.size() + MAX_UNKNOWN) {
      dying.add(new Loss(number, entry == null ? Math.max(0, times) : 0));
    }
  }

  /** Gives what it held, if anything. */
  synchronized @Nullable Object remove(long number) {
    Entry entry = entries.remove(number);
    if (entry == null) {
      return null;
    }
    count(entry, -entry.count);
    if (!(entry.value instanceof Event)) {
      values.remove(entry.value);
    }
    return entry.value;
  }

  /** The unit is about to have the word. */
  synchronized void running() {
    running = true;
  }

  /** The unit waits, and all that it has sent has been served. */
  synchronized void settled() {
    running = false;
    dying.forEach(loss -> dropped(loss.number, loss.times));
    dying.clear();
  }

  synchronized void clear() {
    List.copyOf(entries.keySet()).forEach(this::remove);
  }
}
