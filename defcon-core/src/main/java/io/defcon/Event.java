package io.defcon;

import java.util.List;

/**
 * One unit's or port's handle on an event. It is for one thread at a time.
 *
 * <p>Each read shows the parts that are visible at that moment; any other part is the same as no
 * part. Changing a published or released handle throws {@link IllegalStateException}.
 */
public interface Event {
  /**
   * Adds a part with the output label. A {@link Freezable} is frozen and shared; any other list,
   * set, map or {@code byte[]} is copied.
   *
   * @throws IllegalArgumentException if {@code data} is not a value; the message says what to use
   */
  Event addPart(String name, Object data);

  /** Adds a {@code Long} without boxing it. */
  Event addPart(String name, long data);

  /** Adds a {@code Double} without boxing it. */
  Event addPart(String name, double data);

  /** Adds a {@code Character}. */
  Event addPart(String name, char data);

  /** Adds a part whose label is {@code label} joined with the output label. */
  Event addPart(Label label, String name, Object data);

  /** Adds a labelled {@code Long} without boxing it. */
  Event addPart(Label label, String name, long data);

  /** Adds a labelled {@code Double} without boxing it. */
  Event addPart(Label label, String name, double data);

  /** Adds a labelled {@code Character}. */
  Event addPart(Label label, String name, char data);

  /** Adds a part with the output label, its endorsements included, plus more secrecy. */
  Event addSecretPart(String name, Object data, Tag... tags);

  /**
   * Copies the visible values of another event, without carried privileges. Each keeps its secrecy,
   * gains that of the output label, and takes the output label's integrity.
   */
  Event addVisibleParts(Event from);

  /**
   * Removes the parts of this name whose label equals {@code label} joined with the output label,
   * if they are visible or were added through this handle.
   */
  Event delPart(Label label, String name);

  /**
   * Makes the part of this name that was last added through this handle carry privileges.
   *
   * @throws PrivilegeException without the matching {@code DELEGATE_} privilege
   * @throws java.util.NoSuchElementException if no such part was added
   */
  Event attachPrivilegeToPart(String name, Tag tag, Privilege... privileges);

  /** Every visible version, oldest first. The reader gains the privileges that they carry. */
  List<Part> readPart(String name);

  /** The distinct names of the visible parts, in order. */
  List<String> partNames();

  /** Whether a part of this name is visible. */
  boolean has(String name);

  /**
   * The value of the one visible part of this name. The reader gains the privileges that it
   * carries. Numbers convert between types when nothing is lost.
   *
   * @throws java.util.NoSuchElementException if none is visible
   * @throws IllegalStateException if several are
   * @throws ClassCastException if the value cannot be given as that type
   */
  <T> T get(String name, Class<T> type);

  /** As {@link #get}, for text. */
  String getString(String name);

  /** As {@link #get}, without boxing. */
  long getLong(String name);

  /** As {@link #get}, without boxing. */
  double getDouble(String name);
}
