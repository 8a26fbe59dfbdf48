package io.defcon;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A map of values, in the order added, that can be frozen. See {@link Freezable}. A key is frozen
 * as it is added, since the map could not find it again after a change.
 *
 * @param <K> the type of the keys
 * @param <V> the type of the values
 */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class FreezableMap<K, V> extends Freezable implements Map<K, V> {
  private final GuardedTable<K, V> table = new GuardedTable<>(this);

  /** An empty map. */
  public FreezableMap() {
    super(1, 0);
  }

  /** An unfrozen map with the given entries. */
  public FreezableMap(Map<? extends K, ? extends V> contents) {
    this();
    putAll(contents);
  }

  @Override
  public void putAll(Map<? extends K, ? extends V> others) {
    checkMutable();
    table.putAll(others);
  }

  @Override
  public int size() {
    return table.size();
  }

  @Override
  public boolean isEmpty() {
    return table.isEmpty();
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return table.containsKey(key);
  }

  @Override
  public boolean containsValue(@Nullable Object value) {
    return table.containsValue(value);
  }

  @Override
  public @Nullable V get(@Nullable Object key) {
    return table.get(key);
  }

  @Override
  public @Nullable V put(K key, V value) {
    return table.put(key, value);
  }

  @Override
  public @Nullable V remove(@Nullable Object key) {
    return table.remove(key);
  }

  @Override
  public void clear() {
    table.clear();
  }

  @Override
  public Set<K> keySet() {
    return table.keySet();
  }

  @Override
  public Collection<V> values() {
    return table.values();
  }

  @Override
  public Set<Map.Entry<K, V>> entrySet() {
    return table.entrySet();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this || table.equals(other);
  }

  @Override
  public int hashCode() {
    return table.hashCode();
  }

  @Override
  public String toString() {
    return ValueText.of(this);
  }
}
