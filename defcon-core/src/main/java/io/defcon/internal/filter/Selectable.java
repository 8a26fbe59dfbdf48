package io.defcon.internal.filter;

/**
 * The parts of an event, as a condition sees them. It can reach only those that its viewer can see.
 *
 * @param <V> who is looking
 */
public interface Selectable<V> {
  /** The position of the oldest visible part of this name, or -1. */
  int first(String name, V viewer);

  /** The position of the next visible part with the name of this one, or -1. */
  int next(int position, V viewer);

  /** The value at a position that one of those gave. */
  Object data(int position);
}
