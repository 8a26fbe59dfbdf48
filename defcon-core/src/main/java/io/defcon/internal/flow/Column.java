package io.defcon.internal.flow;

import io.defcon.internal.filter.PartPath;
import org.jspecify.annotations.Nullable;

/** Where one part is kept, in every event of a {@link Shape}. */
@SuppressWarnings("ReferenceEquality") // Each is known by its identity.
public final class Column {
  /** Any unit's object, so it is never handed to another. */
  final String name;

  final int form;
  final int position;
  final int slot;

  /** The object slot that has its label, if its form says so. */
  final int labelSlot;

  /** The next part whose name hashes to the same place. In a {@link ColumnIndex}, of that name. */
  private @Nullable Column next;

  /** In a {@link ColumnIndex}: the version before, or for the oldest the newest. */
  private Column previous = this;

  /** Whether it is known that no later part has its name. */
  boolean newest;

  private @Nullable String interned;

  Column(String name, int form, int position, int slot, int labelSlot, @Nullable Column next) {
    this.name = name;
    this.form = form;
    this.position = position;
    this.slot = slot;
    this.labelSlot = labelSlot;
    this.next = next;
    this.newest = isAbsent(name, next);
  }

  /** It looks at only a few, since a unit can make all its names collide. */
  private static boolean isAbsent(String name, @Nullable Column chain) {
    Column rest = chain;
    for (int left = 8; left > 0 && rest != null && !rest.name.equals(name); left--) {
      rest = rest.next;
    }
    return rest == null;
  }

  static @Nullable Column named(String name, @Nullable Column chain) {
    Column rest = chain;
    while (rest != null && !rest.name.equals(name)) {
      rest = rest.next;
    }
    return rest;
  }

  /** The next part of the same name. */
  public @Nullable Column nextVersion() {
    return newest ? null : named(name, next);
  }

  // A ColumnIndex calls the next three on the oldest version of a name.

  Column newestVersion() {
    return previous;
  }

  void addVersion(Column newer) {
    newer.previous = previous;
    previous.link(newer);
    previous = newer;
  }

  /** Gives the oldest that is left. */
  @Nullable Column removeVersion(Column gone) {
    Column after = gone.next;
    (after != null ? after : this).previous = gone.previous;
    if (gone == this) {
      return after;
    }
    gone.previous.link(after);
    return this;
  }

  private void link(@Nullable Column following) {
    next = following;
    newest = following == null;
  }

  /**
   * The name, as the JVM's one object for that text. The object that the shape was made with would
   * show, by {@code ==}, how another unit had spelt it.
   */
  public String name() {
    String known = interned;
    if (known == null) {
      known = PartPath.interned(name);
      interned = known;
    }
    return known;
  }
}
