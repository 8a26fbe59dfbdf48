package io.defcon.process.internal.child;

import io.defcon.Tag;
import io.defcon.formats.bytes.ValueReferences;
import io.defcon.internal.childjvm.TransferAccess;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * What the parent keeps for one unit, for as long as the unit can reach the object that stands for
 * it. Thread-safe.
 */
final class ChildReferences implements ValueReferences {
  private static final int MAX_IN_MESSAGE = 4_096;

  private static final class Held extends WeakReference<Object> {
    /** How often it has arrived. The parent may have sent it again by the time that it hears. */
    long count;

    Held(Object holder, long count) {
      super(holder);
      this.count = count;
    }
  }

  private final Map<String, Class<?>> shared;
  private Map<Long, Held> held = new HashMap<>(4);

  ChildReferences(Map<String, Class<?>> shared) {
    this.shared = shared;
  }

  @Override
  public Map<String, Class<?>> shared() {
    return shared;
  }

  @Override
  public long numberOf(Object value) {
    if (value instanceof Tag tag) {
      return (Long) TransferAccess.reference(tag);
    } else if (value instanceof UnsharedValue unshared) {
      return unshared.number();
    }
    throw new IllegalArgumentException(
        value.getClass().getName()
            + " cannot leave a child JVM. Use a FreezableMap, or a type that the host passes to Sandbox.Builder.share.");
  }

  @Override
  public Tag tag(long number, long shownId) {
    return (Tag) arrived(number, () -> TransferAccess.likeness(shownId, number));
  }

  @Override
  public Object unshared(long number, String type) {
    return arrived(number, () -> new UnsharedValue(number, type));
  }

  synchronized void add(long number, RemoteEvent event) {
    held.put(number, new Held(event, 1));
  }

  private synchronized Object arrived(long number, Supplier<Object> maker) {
    Held known = held.get(number);
    Object holder = known == null ? null : known.get();
    if (known != null && holder != null) {
      known.count++;
      return holder;
    }
    holder = maker.get();
    held.put(number, new Held(holder, known == null ? 1 : known.count + 1));
    return holder;
  }

  /** Runs of pairs of a number and its count, each short enough for a message. */
  synchronized List<List<Long>> takeDropped() {
    List<List<Long>> runs = new ArrayList<>(0);
    int before = held.size();
    held.entrySet()
        .removeIf(
            each -> {
              if (!each.getValue().refersTo(null)) {
                return false;
              } else if (runs.isEmpty() || runs.get(runs.size() - 1).size() == MAX_IN_MESSAGE) {
                runs.add(new ArrayList<>());
              }
              return Collections.addAll(
                  runs.get(runs.size() - 1), each.getKey(), each.getValue().count);
            });
    if (held.size() < before / 4) {
      held = new HashMap<>(held); // A table never shrinks by itself.
    }
    return runs;
  }
}
