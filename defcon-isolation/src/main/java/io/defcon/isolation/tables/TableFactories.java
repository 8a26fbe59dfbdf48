package io.defcon.isolation.tables;

import java.time.temporal.TemporalField;
import java.util.Arrays;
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
import java.util.stream.Collectors;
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

  private TableFactories() {}

  /** For {@code Set.of}. */
  public static Set<Object> setOf(Object[] elements) {
    return new ConstantSet(
        Arrays.copyOf(elements, elements.length, Object[].class), "duplicate element: ");
  }

  /** For {@code Set.copyOf}. */
  public static Set<Object> copyOf(Collection<?> elements) {
    return elements instanceof ConstantSet same
        ? same
        : setOf(new LinkedHashSet<>(elements).toArray());
  }

  /** For {@code Map.of}, whose keys and values alternate. */
  public static Map<Object, Object> mapOf(Object[] pairs) {
    return new ConstantMap(pairs);
  }

  /** For {@code Map.ofEntries}. */
  public static Map<Object, Object> ofEntries(Map.Entry<?, ?>[] entries) {
    Object[] pairs = new Object[2 * entries.length];
    for (int i = 0; i < entries.length; i++) {
      pairs[2 * i] = entries[i].getKey();
      pairs[2 * i + 1] = entries[i].getValue();
    }
    return new ConstantMap(pairs);
  }

  /** For {@code Map.copyOf}. */
  public static Map<Object, Object> copyOf(Map<?, ?> original) {
    return original instanceof ConstantMap same
        ? same
        : ofEntries(original.entrySet().toArray(new Map.Entry<?, ?>[0]));
  }

  /** For {@code Stream.distinct}. A unit's streams are sequential. */
  public static Stream<?> distinct(Stream<?> stream) {
    return stream.filter(new HashSet<>()::add);
  }

  /** The fields of a date, with no other object among them. */
  public static @Nullable Set<?> checked(@Nullable Set<?> fields) {
    return fields == null
        ? null
        : fields.stream().map(TemporalField.class::cast).collect(Collectors.toSet());
  }

  /** The same for the texts of a field's values. */
  public static Map<?, ?> checked(Map<?, ?> texts) {
    Map<Long, String> copy = new LinkedHashMap<>();
    texts.forEach((value, text) -> copy.put((Long) value, (String) text));
    return copy;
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
