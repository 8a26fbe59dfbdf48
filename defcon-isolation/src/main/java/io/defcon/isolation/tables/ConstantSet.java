package io.defcon.isolation.tables;

import static java.util.Objects.requireNonNull;

import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What {@code Set.of} gives. Like the JDK's, it refuses null, and even changes that would do
 * nothing.
 */
final class ConstantSet extends AbstractSet<Object> {
  private final Object[] elements;

  /** By hash, with linear probing: an element's index plus one, or 0. Over half are 0. */
  private final int[] slots;

  /** Keeps the array. {@code repeated} begins the message if an element is there twice. */
  ConstantSet(Object[] elements, String repeated) {
    this.elements = elements;
    slots = new int[2 * elements.length + 1];
    for (int i = 0; i < elements.length; i++) {
      int slot = slotOf(elements[i]);
      if (slots[slot] != 0) {
        throw new IllegalArgumentException(repeated.concat(String.valueOf(elements[i])));
      }
      slots[slot] = i + 1;
    }
  }

  private int slotOf(Object element) {
    int slot = Math.floorMod(element.hashCode(), slots.length);
    while (slots[slot] != 0 && !element.equals(elements[slots[slot] - 1])) {
      slot = (slot + 1) % slots.length;
    }
    return slot;
  }

  /** Negative if it is not there. */
  int indexOf(@Nullable Object element) {
    return slots[slotOf(requireNonNull(element))] - 1;
  }

  Object get(int index) {
    return elements[index];
  }

  @Override
  public boolean contains(@Nullable Object element) {
    return indexOf(element) >= 0;
  }

  @Override
  public Iterator<Object> iterator() {
    return Arrays.asList(elements).iterator();
  }

  @Override
  public int size() {
    return elements.length;
  }

  @Override
  public boolean addAll(Collection<?> more) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean remove(Object element) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean removeAll(Collection<?> others) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean removeIf(Predicate<Object> test) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean retainAll(Collection<?> others) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void clear() {
    throw new UnsupportedOperationException();
  }
}
