package io.defcon.isolation.tables;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code Map.of} gives. Like the JDK's, it refuses null and every change. A few rare calls
 * that would change nothing, such as removing a pair that is not there, do not throw.
 */
final class ConstantMap extends AbstractMap<Object, Object> {
  private final ConstantSet keys;
  private final Object[] values;

  /** Keys and values alternate. */
  ConstantMap(Object[] pairs) {
    Object[] names = new Object[pairs.length / 2];
    values = new Object[names.length];
    for (int i = 0; i < names.length; i++) {
      names[i] = pairs[2 * i];
      values[i] = requireNonNull(pairs[2 * i + 1]);
    }
    keys = new ConstantSet(names, "duplicate key: ");
  }

  @Override
  public @Nullable Object get(@Nullable Object key) {
    int index = keys.indexOf(key);
    return index < 0 ? null : values[index];
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return keys.contains(key);
  }

  @Override
  public boolean containsValue(@Nullable Object value) {
    return super.containsValue(requireNonNull(value));
  }

  @Override
  public Set<Object> keySet() {
    return keys;
  }

  @Override
  public Set<Entry<Object, Object>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Entry<Object, Object>> iterator() {
        return IntStream.range(0, values.length)
            .mapToObj(i -> Map.entry(keys.get(i), values[i]))
            .iterator();
      }

      @Override
      public int size() {
        return values.length;
      }
    };
  }

  @Override
  public void putAll(Map<?, ?> more) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Object putIfAbsent(Object key, Object value) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Object computeIfAbsent(Object key, Function<Object, ?> make) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Object computeIfPresent(Object key, BiFunction<Object, Object, ?> change) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Object replace(Object key, Object value) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Object remove(Object key) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void clear() {
    throw new UnsupportedOperationException();
  }
}
