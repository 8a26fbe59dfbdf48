package io.defcon.internal.selector;

/**
 * A part, as a condition sees it.
 *
 * @param <V> who is looking
 */
public interface Selectable<V> {
  /** Whether the part has this name. */
  boolean isNamed(String name);

  /** The part's value. */
  Object data();

  /** Whether the part exists for this viewer. */
  boolean visibleAt(V viewer);
}
