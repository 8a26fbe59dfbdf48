package io.defcon.internal.memory;

import io.defcon.Delivery;
import io.defcon.FreezableBytes;
import io.defcon.Part;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.sandbox.Compartment;
import java.io.ByteArrayOutputStream;
import java.io.StringWriter;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.nio.Buffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedList;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One estimate of the memory that some objects keep alive. What is reached twice counts once.
 *
 * <p>A unit's own classes are read by reflection, and the JDK's containers through their public
 * methods. Those may lead into the unit's code, so call this inside its callback. Anything else
 * counts as a small object. That catches a careless unit, and not one that hides memory on purpose.
 */
public final class MemoryEstimate {
  private static final int STEPS_PER_PAUSE = 1_024;

  /** No one table grows by much at a time. */
  private static final int TABLES = 64;

  /** Small leaves are too many to remember, so one in this many is, and counts for them all. */
  private static final int LEAF_SAMPLE = 64;

  private static final int SMALL_LEAF_BYTES = 128;
  private static final int BOX_BYTES = 16;
  private static final int TEXT_BYTES = 40;
  private static final int NODE_BYTES = 32;
  private static final int EVENT_BYTES = 160;
  private static final int TRACE_BYTES = 700;
  private static final int FREE_VIEW_STEPS = 200_000;

  /** Ends the walk from inside a container's own loop. */
  private static final class Enough extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Enough() {
      super(null, null, false, false);
    }
  }

  private final long enough;
  private final Map<Integer, Set<Object>> seen = new HashMap<>();
  private final Deque<Object> open = new ArrayDeque<>();
  private BooleanSupplier goOn = () -> true;
  private long bytes;
  private long steps;
  private long viewSteps;
  private boolean stopped;

  /** Takes the size past which the answer does not matter. */
  public MemoryEstimate(long enough) {
    this.enough = enough;
  }

  /** Adds what these hold. {@code pause} is called now and then, and says whether to go on. */
  public void add(Collection<?> roots, BooleanSupplier pause) {
    goOn = pause;
    try {
      roots.forEach(this::reach);
      for (Object next = open.poll(); next != null && !stopped; next = open.poll()) {
        expand(next);
      }
    } catch (Enough e) {
      open.clear();
    }
  }

  /** The estimate so far. */
  public long bytes() {
    return bytes;
  }

  /** How many references it has followed. */
  public long steps() {
    return steps;
  }

  /** Whether it has passed that size, or been told not to go on. */
  public boolean isStopped() {
    return stopped;
  }

  private void reach(@Nullable Object object) {
    stopped |= bytes > enough || (++steps % STEPS_PER_PAUSE == 0 && !goOn.getAsBoolean());
    if (stopped) {
      throw new Enough();
    } else if (object == null || object instanceof Class) {
      return;
    }
    long leaf = leafBytes(object);
    int hash = System.identityHashCode(object);
    boolean sampled = leaf > 0 && leaf <= SMALL_LEAF_BYTES;
    if ((sampled && hash / TABLES % LEAF_SAMPLE != 0) || !tableFor(hash).add(object)) {
      return;
    } else if (leaf == 0) {
      open.push(object);
    }
    bytes += sampled ? leaf * LEAF_SAMPLE : leaf;
  }

  private Set<Object> tableFor(int hash) {
    // By the top bits, since the table itself goes by the others.
    return seen.computeIfAbsent(
        hash / (Integer.MAX_VALUE / TABLES),
        any -> Collections.newSetFromMap(new IdentityHashMap<>(2)));
  }

  /** 0 if it may hold other objects. */
  private static long leafBytes(Object object) {
    if (object instanceof String text) {
      return (long) TEXT_BYTES + text.length();
    } else if (object instanceof Long || object instanceof Double || object instanceof Integer) {
      return BOX_BYTES;
    }
    Class<?> type = object.getClass();
    ClassLayout layout = ClassLayout.of(type);
    if (type.isArray()) {
      return object instanceof Object[]
          ? 0
          : ClassLayout.HEADER_BYTES + (long) layout.bytes * Array.getLength(object);
    }
    return layout.foreign || !layout.fields.isEmpty() ? 0 : layout.bytes;
  }

  private void expand(Object object) {
    if (object instanceof Object[] elements) {
      bytes += ClassLayout.HEADER_BYTES + (long) ClassLayout.REFERENCE_BYTES * elements.length;
      Arrays.asList(elements).forEach(this::reach);
      return;
    }
    ClassLayout layout = ClassLayout.of(object.getClass());
    bytes += layout.bytes;
    try {
      for (Field field : layout.fields) {
        reach(field.get(object));
      }
      if (layout.foreign) {
        expandForeign(object);
      }
    } catch (Enough e) {
      throw e;
    } catch (IllegalAccessException | RuntimeException e) {
      // A view of a list that has changed since, for one. It counts for what was found so far.
    }
  }

  private void expandForeign(Object object) {
    if ((object instanceof Map || object instanceof Collection)
        && ClassLayout.of(object.getClass()).isView) {
      if (object instanceof Map<?, ?> map) {
        expandView(map.keySet());
        expandView(map.values());
      } else {
        expandView((Collection<?>) object);
      }
    } else if (object instanceof Map<?, ?> map) {
      map.forEach(
          (key, value) -> {
            hold(key, NODE_BYTES);
            hold(value, ClassLayout.REFERENCE_BYTES);
          });
    } else if (object instanceof Collection<?> members) {
      boolean linked = members instanceof Set || members instanceof LinkedList;
      members.forEach(member -> hold(member, linked ? NODE_BYTES : ClassLayout.REFERENCE_BYTES));
    } else if (object instanceof Handle event) {
      bytes += EVENT_BYTES;
      event.view().forEachObject(this::reach);
    } else if (object instanceof Delivery delivery) {
      reach(delivery.event());
    } else if (object instanceof Part part) {
      reach(part.data());
    } else if (object instanceof Map.Entry<?, ?> entry) {
      reach(entry.getKey());
      reach(entry.getValue());
    } else if (object instanceof Optional<?> optional) {
      reach(optional.orElse(null));
    } else if (object instanceof AtomicReference<?> reference) {
      reach(reference.get());
    } else if (object instanceof AtomicReferenceArray<?> array) {
      IntStream.range(0, array.length())
          .forEach(i -> hold(array.get(i), ClassLayout.REFERENCE_BYTES));
    } else if (object instanceof Throwable thrown) {
      bytes += TRACE_BYTES;
      if (thrown.getClass().getClassLoader() == null) { // Any other could override these.
        reach(thrown.getMessage());
        reach(thrown.getCause());
      }
    } else if (object instanceof Buffer buffer && buffer.hasArray()) {
      reach(buffer.array());
    } else if (object instanceof Compartment.Keeper keeper) {
      keeper.kept().forEach(this::reach);
    } else {
      bytes += bufferBytes(object);
    }
  }

  /**
   * A view has no places of its own, and may make up its members as it goes. So only those count
   * that it gives twice, and views that lead to nothing new are soon left alone.
   */
  private void expandView(Collection<?> view) {
    Iterator<?> once = view.iterator();
    Iterator<?> again = view.iterator();
    while (viewSteps++ < FREE_VIEW_STEPS + bytes / BOX_BYTES + 2L * open.size()
        && once.hasNext()
        && again.hasNext()) {
      Object member = once.next();
      reach(member == again.next() ? member : null);
    }
  }

  private void hold(@Nullable Object member, int placeBytes) {
    bytes += placeBytes;
    reach(member);
  }

  private static long bufferBytes(Object object) {
    if (object instanceof StringBuilder text) {
      return text.capacity();
    } else if (object instanceof StringBuffer text) {
      return text.capacity();
    } else if (object instanceof StringJoiner joiner) {
      return joiner.length();
    } else if (object instanceof StringWriter writer) {
      return writer.getBuffer().capacity();
    } else if (object instanceof ByteArrayOutputStream stream) {
      return stream.size();
    } else if (object instanceof FreezableBytes frozen) {
      return frozen.length();
    } else if (object instanceof BitSet bits) {
      return bits.size() / Byte.SIZE;
    } else if (object instanceof BigInteger whole) {
      return whole.bitLength() / Byte.SIZE;
    } else if (object instanceof AtomicLongArray numbers) {
      return (long) Long.BYTES * numbers.length();
    } else if (object instanceof AtomicIntegerArray numbers) {
      return (long) Integer.BYTES * numbers.length();
    }
    return 0;
  }
}
