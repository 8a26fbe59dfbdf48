package io.defcon.internal.selector;

/**
 * A part, as a condition sees it.
 *
 * @param <V> who is looking
 */
public interface Selectable<V> {
  /** Whether the part has this name. Its hash code settles most cases. */
  boolean isNamed(String name, int hash);

  /** The hash code of its name. */
  int nameHash();

  /** The part's value. */
  Object data();

  /** Whether the part exists for this viewer. */
  boolean visibleAt(V viewer);
}
