package io.defcon.internal.queue;

import static java.util.Objects.requireNonNull;

import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A queue for one thread. It makes room before it changes anything, so a stack or a heap that runs
 * out in the middle of a call leaves it as it was.
 *
 * @param <T> the type of the items
 */
@SuppressWarnings("unchecked") // Only a T is ever put in.
public final class Fifo<T> extends AbstractCollection<T> {
  private static final int FIRST_CAPACITY = 64;
  private static final int KEPT_CAPACITY = 4_096;

  /** The length is a power of two. */
  private @Nullable Object[] items = new Object[FIRST_CAPACITY];

  private int head;
  private int size;

  @Override
  public boolean add(T item) {
    makeRoom();
    @Nullable Object[] all = items;
    all[(head + size++) & (all.length - 1)] = item;
    return true;
  }

  /** Puts an item at the front. */
  public void addFirst(T item) {
    makeRoom();
    head = (head - 1) & (items.length - 1);
    items[head] = item;
    size++;
  }

  /** Takes the first item, if there is one. */
  public @Nullable T poll() {
    if (size == 0) {
      return null;
    }
    T item = (T) items[head];
    items[head] = null;
    head = (head + 1) & (items.length - 1);
    if (--size == 0) {
      head = 0; // A short queue then stays in a few places, which the processor has in its cache.
    }
    return item;
  }

  /** The item at a place from the front, which must be less than the size. */
  public T get(int place) {
    return (T) requireNonNull(items[(head + place) & (items.length - 1)]);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Iterator<T> iterator() {
    return IntStream.range(0, size).mapToObj(this::get).iterator();
  }

  /**
   * If it is empty, takes a new array. That gives back what a burst took, and with the G1 collector
   * a young array is cheaper to write to.
   */
  public void renew() {
    if (size == 0) {
      items = new Object[Math.min(items.length, KEPT_CAPACITY)];
    }
  }

  private void makeRoom() {
    if (size == items.length) {
      grow();
    }
  }

  private void grow() {
    @Nullable Object[] larger = new Object[2 * size];
    System.arraycopy(items, head, larger, 0, size - head);
    System.arraycopy(items, 0, larger, size - head, head);
    items = larger;
    head = 0;
  }
}
