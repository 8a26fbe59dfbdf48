package io.defcon.isolation.tables;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stands in for the JDK's methods that make a hash table of their own. What {@code Set.of} and
 * {@code Map.of} give keeps the order of the arguments, where the JDK's differs in each JVM.
 */
public final class TableFactories {
  static {
    // Reflection readies itself on first use, which must not be at the end of a unit's stack.
    Map<Integer, Integer> grown = new ConcurrentHashMap<>(1);
    IntStream.range(0, Long.SIZE).forEach(number -> grown.put(number, number));
  }

  /** Refuses to be asked for null, as the JDK's constant sets do. */
  @SuppressWarnings("serial")
  private static final class ConstantSet extends LinkedHashSet<Object> {
    @Override
    public boolean contains(@Nullable Object element) {
      return super.contains(requireNonNull(element));
    }
  }

  /** The same for a map. */
  @SuppressWarnings("serial")
  private static final class ConstantMap extends LinkedHashMap<Object, Object> {
    @Override
    public @Nullable Object get(@Nullable Object key) {
      return super.get(requireNonNull(key));
    }

    @Override
    public @Nullable Object getOrDefault(@Nullable Object key, @Nullable Object otherwise) {
      return super.getOrDefault(requireNonNull(key), otherwise);
    }

    @Override
    public boolean containsKey(@Nullable Object key) {
      return super.containsKey(requireNonNull(key));
    }

    @Override
    public boolean containsValue(@Nullable Object value) {
      return super.containsValue(requireNonNull(value));
    }

    void add(Object key, Object value) {
      if (put(requireNonNull(key), requireNonNull(value)) != null) {
        throw new IllegalArgumentException("duplicate key: ".concat(String.valueOf(key)));
      }
    }
  }

  private TableFactories() {}

  /** For {@code Set.of}. */
  public static Set<Object> setOf(Object[] elements) {
    Set<Object> set = new ConstantSet();
    for (Object element : elements) {
      if (!set.add(requireNonNull(element))) {
        throw new IllegalArgumentException("duplicate element: ".concat(String.valueOf(element)));
      }
    }
    return Collections.unmodifiableSet(set);
  }

  /** For {@code Set.copyOf}. */
  public static Set<Object> copyOf(Collection<?> elements) {
    Set<Object> set = new ConstantSet();
    elements.forEach(element -> set.add(requireNonNull(element)));
    return Collections.unmodifiableSet(set);
  }

  /** For {@code Map.of}, whose keys and values alternate. */
  public static Map<Object, Object> mapOf(Object[] pairs) {
    ConstantMap map = new ConstantMap();
    for (int i = 0; i < pairs.length; i += 2) {
      map.add(pairs[i], pairs[i + 1]);
    }
    return Collections.unmodifiableMap(map);
  }

  /** For {@code Map.ofEntries}. */
  public static Map<Object, Object> ofEntries(Map.Entry<?, ?>[] entries) {
    ConstantMap map = new ConstantMap();
    for (Map.Entry<?, ?> entry : entries) {
      map.add(entry.getKey(), entry.getValue());
    }
    return Collections.unmodifiableMap(map);
  }

  /** For {@code Map.copyOf}. */
  public static Map<Object, Object> copyOf(Map<?, ?> original) {
    return ofEntries(original.entrySet().toArray(new Map.Entry<?, ?>[0]));
  }

  /** For {@code Stream.distinct}. A unit's streams are sequential. */
  public static Stream<?> distinct(Stream<?> stream) {
    return stream.filter(new HashSet<>()::add);
  }

  /** Takes a set that the JDK has filled, such as the available currencies. */
  public static @Nullable Set<?> adopt(@Nullable Set<?> original) {
    if (original == null) {
      return null;
    }
    Set<?> copy = new LinkedHashSet<>(inFixedOrder(original));
    return isModifiable(original) ? copy : Collections.unmodifiableSet(copy);
  }

  /** The same for a map. */
  public static @Nullable Map<?, ?> adopt(@Nullable Map<?, ?> original) {
    if (original == null) {
      return null;
    }
    Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
    inFixedOrder(original.keySet()).forEach(key -> copy.put(key, original.get(key)));
    return isModifiable(original) ? copy : Collections.unmodifiableMap(copy);
  }

  private static List<?> inFixedOrder(Set<?> keys) {
    return keys.stream().allMatch(String.class::isInstance)
        ? List.copyOf(keys)
        : keys.stream().sorted(Comparator.comparing(key -> String.valueOf(key))).toList();
  }

  /** By name, since the classes that this one names are the copies. */
  private static boolean isModifiable(Object table) {
    return table.getClass().getSimpleName().contains("Hash");
  }
}
