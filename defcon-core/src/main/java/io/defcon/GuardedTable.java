package io.defcon;

import static java.util.Objects.requireNonNull;

import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The guarded hash table behind {@link FreezableMap} and {@link FreezableSet}. Its views are made
 * anew on each call, because caching one would write to a frozen object.
 */
final class GuardedTable<K, V> extends AbstractMap<K, V> {
  private final Freezable owner;
  private final Map<K, Slot> slots = new LinkedHashMap<>();
  private final Collection<Slot> inOrder = slots.values();

  GuardedTable(Freezable owner) {
    this.owner = owner;
  }

  private final class Slot extends SimpleEntry<K, V> {
    private static final long serialVersionUID = 1L;

    Slot(K key, V value) {
      super(key, value);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // An equal entry may have taken its place.
    public V setValue(V newValue) {
      V copy = copy(newValue);
      owner.checkMutable();
      if (slots.get(getKey()) != this) {
        throw new IllegalStateException("This entry was removed from its map. Use put.");
      }
      owner.adopt(copy, false);
      V old = super.setValue(copy);
      owner.disown(old);
      return old;
    }
  }

  @Override
  public @Nullable V put(K key, V value) {
    K keyCopy = copy(key);
    V valueCopy = copy(value);
    // Adopting the key first proves that it is a value, so the look-up runs no foreign code.
    owner.adopt(keyCopy, true);
    Slot slot = slots.get(keyCopy);
    if (slot != null) {
      owner.disown(keyCopy);
      return slot.setValue(valueCopy);
    }
    try {
      owner.adopt(valueCopy, false);
    } catch (IllegalArgumentException e) {
      owner.disown(keyCopy);
      throw e;
    }
    slots.put(keyCopy, new Slot(keyCopy, valueCopy));
    return null;
  }

  /** Adds a set's element, mapped to a value that means nothing. */
  @SuppressWarnings("unchecked")
  boolean addKey(K key) {
    return put(key, (V) "") == null;
  }

  @Override
  public @Nullable V remove(@Nullable Object key) {
    // The caller's code runs in this look-up, so it must come before the check.
    Slot slot = find(key);
    owner.checkMutable();
    Slot removed = slot == null ? null : slots.remove(slot.getKey());
    if (removed == null) {
      return null;
    }
    forget(removed);
    return removed.getValue();
  }

  @Override
  public void clear() {
    owner.checkMutable();
    inOrder.forEach(this::forget);
    slots.clear();
  }

  @Override
  public @Nullable V get(@Nullable Object key) {
    Slot slot = find(key);
    return slot == null ? null : slot.getValue();
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return find(key) != null;
  }

  /**
   * Only a value is looked up by its hash. The caller's own {@code equals} would see the order in
   * which the table tries keys, and that can show the JVM's identity hashes.
   */
  private @Nullable Slot find(@Nullable Object key) {
    if (key == null || ValueFreezer.isScalar(key)) {
      return slots.get(key);
    }
    Object value;
    try {
      value = ValueFreezer.copy(key);
      ValueFreezer.inspect(value);
    } catch (IllegalArgumentException notAValue) {
      return inOrder.stream().filter(slot -> key.equals(slot.getKey())).findFirst().orElse(null);
    }
    return slots.get(value);
  }

  @Override
  public int size() {
    return slots.size();
  }

  @Override
  public Set<Map.Entry<K, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Map.Entry<K, V>> iterator() {
        return iterate(slot -> slot);
      }

      @Override
      public int size() {
        return slots.size();
      }
    };
  }

  @Override
  public Set<K> keySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<K> iterator() {
        return iterate(Slot::getKey);
      }

      @Override
      public boolean contains(@Nullable Object key) {
        return containsKey(key);
      }

      @Override
      public int size() {
        return slots.size();
      }
    };
  }

  @Override
  public Collection<V> values() {
    return new AbstractCollection<>() {
      @Override
      public Iterator<V> iterator() {
        return iterate(Slot::getValue);
      }

      @Override
      public int size() {
        return slots.size();
      }
    };
  }

  private <T> Iterator<T> iterate(Function<Slot, T> view) {
    Iterator<Slot> all = inOrder.iterator();
    return new Iterator<>() {
      private @Nullable Slot last;

      @Override
      public boolean hasNext() {
        return all.hasNext();
      }

      @Override
      public T next() {
        last = all.next();
        return view.apply(last);
      }

      @Override
      public void remove() {
        owner.checkMutable();
        all.remove();
        forget(requireNonNull(last));
      }
    };
  }

  private void forget(Slot slot) {
    owner.disown(slot.getKey());
    owner.disown(slot.getValue());
  }

  @SuppressWarnings("unchecked") // A copied List, Set or Map is still one.
  private static <T> T copy(T data) {
    return (T) ValueFreezer.copy(data);
  }
}
