package io.defcon;

import java.util.Collection;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A set of values, in the order added, that can be frozen. See {@link Freezable}. An element is
 * frozen as it is added, since the set could not find it again after a change.
 *
 * @param <E> the type of the elements
 */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class FreezableSet<E> extends Freezable implements Set<E> {
  private final GuardedTable<E, E> table = new GuardedTable<>(this);
  private final Set<E> elements = table.keySet();

  /** An empty set. */
  public FreezableSet() {
    super(1, 0);
  }

  /** An unfrozen set with the given elements. */
  public FreezableSet(Collection<? extends E> contents) {
    this();
    addAll(contents);
  }

  private Set<E> mutable() {
    checkMutable();
    return elements;
  }

  @Override
  public boolean addAll(Collection<? extends E> others) {
    checkMutable();
    boolean changed = false;
    for (E element : others) {
      changed |= add(element);
    }
    return changed;
  }

  @Override
  public boolean add(E element) {
    return table.addKey(element);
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
  public boolean contains(@Nullable Object element) {
    return table.containsKey(element);
  }

  @Override
  public boolean containsAll(Collection<?> others) {
    return elements.containsAll(others);
  }

  @Override
  public Iterator<E> iterator() {
    return elements.iterator();
  }

  @Override
  public Object[] toArray() {
    return elements.toArray();
  }

  @Override
  public <T> T[] toArray(T[] array) {
    return elements.toArray(array);
  }

  @Override
  public boolean remove(@Nullable Object element) {
    return table.remove(element) != null;
  }

  @Override
  public boolean removeAll(Collection<?> others) {
    return mutable().removeAll(others);
  }

  @Override
  public boolean retainAll(Collection<?> others) {
    return mutable().retainAll(others);
  }

  @Override
  public boolean removeIf(Predicate<? super E> filter) {
    return mutable().removeIf(filter);
  }

  @Override
  public void clear() {
    table.clear();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this || elements.equals(other);
  }

  @Override
  public int hashCode() {
    return elements.hashCode();
  }

  @Override
  public String toString() {
    return ValueText.of(this);
  }
}
