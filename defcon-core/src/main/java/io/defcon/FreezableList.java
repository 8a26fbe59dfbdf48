package io.defcon;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A list of values that can be frozen. See {@link Freezable}.
 *
 * @param <E> the type of the elements
 */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class FreezableList<E> extends Freezable implements List<E>, RandomAccess {
  private final Elements elements = new Elements();

  /** An empty list. */
  public FreezableList() {
    super(1, 0);
  }

  /** An unfrozen list with the given elements. */
  public FreezableList(Collection<? extends E> contents) {
    this();
    elements.addAll(contents);
  }

  /** Every change, also through iterators and sublists, ends in one of these three methods. */
  private final class Elements extends AbstractList<E> implements RandomAccess {
    private final List<E> store = new ArrayList<>();

    @Override
    public E set(int index, E element) {
      E old = store.set(index, admit(element, index, 0));
      disown(old);
      return old;
    }

    @Override
    public void add(int index, E element) {
      store.add(index, admit(element, index, 1));
      modCount++;
    }

    @Override
    public E remove(int index) {
      checkMutable();
      E old = store.remove(index);
      disown(old);
      modCount++;
      return old;
    }

    @Override
    protected void removeRange(int from, int to) {
      checkMutable();
      for (int i = to - 1; i >= from; i--) {
        remove(i);
      }
    }

    @Override
    public E get(int index) {
      return store.get(index);
    }

    @Override
    public int size() {
      return store.size();
    }

    @SuppressWarnings("unchecked") // A copied List, Set or Map is still one.
    private E admit(E element, int index, int growth) {
      Object value = ValueFreezer.copy(element);
      checkMutable();
      Objects.checkIndex(index, store.size() + growth);
      adopt(value, false);
      return (E) value;
    }
  }

  private List<E> mutable() {
    checkMutable();
    return elements;
  }

  @Override
  public int size() {
    return elements.size();
  }

  @Override
  public boolean isEmpty() {
    return elements.isEmpty();
  }

  @Override
  public E get(int index) {
    return elements.get(index);
  }

  @Override
  public boolean contains(@Nullable Object element) {
    return elements.contains(element);
  }

  @Override
  public boolean containsAll(Collection<?> others) {
    return elements.containsAll(others);
  }

  @Override
  public int indexOf(@Nullable Object element) {
    return elements.indexOf(element);
  }

  @Override
  public int lastIndexOf(@Nullable Object element) {
    return elements.lastIndexOf(element);
  }

  @Override
  public Iterator<E> iterator() {
    return elements.iterator();
  }

  @Override
  public ListIterator<E> listIterator() {
    return elements.listIterator();
  }

  @Override
  public ListIterator<E> listIterator(int index) {
    return elements.listIterator(index);
  }

  @Override
  public List<E> subList(int from, int to) {
    return elements.subList(from, to);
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
  public boolean add(E element) {
    return elements.add(element);
  }

  @Override
  public void add(int index, E element) {
    elements.add(index, element);
  }

  @Override
  public E set(int index, E element) {
    return elements.set(index, element);
  }

  @Override
  public E remove(int index) {
    return elements.remove(index);
  }

  @Override
  public boolean remove(@Nullable Object element) {
    return mutable().remove(element);
  }

  @Override
  public boolean addAll(Collection<? extends E> others) {
    return addAll(size(), others);
  }

  @Override
  public boolean addAll(int index, Collection<? extends E> others) {
    return mutable().addAll(index, new ArrayList<>(others));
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
    elements.clear();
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
