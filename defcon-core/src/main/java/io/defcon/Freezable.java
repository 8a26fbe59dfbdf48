package io.defcon;

import java.util.IdentityHashMap;

/**
 * A value that can be built up and then shared without copying. Putting it in an event freezes it,
 * with all that it contains, in constant time; a change then throws {@link
 * UnsupportedOperationException}. Until then it is for one thread at a time.
 *
 * <p>Only values go in. A cycle, or nesting past 64 levels, is refused as it is made.
 */
public abstract sealed class Freezable
    permits FreezableList, FreezableSet, FreezableMap, FreezableBytes {
  final Nesting nesting;

  Freezable(int height, long size) {
    nesting = new Nesting(height, size);
  }

  /** Whether this object, or one that contains it, has been frozen. */
  public final boolean isFrozen() {
    return nesting.isFrozen();
  }

  /** Freezes this object and all that it contains, for good. */
  public final void freeze() {
    nesting.freeze();
  }

  /** Call this after any of the caller's code has run: that code may have frozen this object. */
  final void checkMutable() {
    if (isFrozen()) {
      throw new UnsupportedOperationException(
          "This " + getClass().getSimpleName() + " is frozen. Change a copy of it instead.");
    }
  }

  /**
   * Takes in a result of {@link ValueFreezer#copy}, or throws having changed nothing.
   *
   * @param hashed whether the value will be found by its hash, and so must not change again
   */
  final void adopt(Object value, boolean hashed) {
    checkMutable();
    if (ValueFreezer.isScalar(value)) {
      nesting.grow(ValueSize.PLACE + ValueSize.ofScalar(value));
      return;
    }
    ValueFreezer.Shape shape = ValueFreezer.inspect(value);
    IdentityHashMap<Nesting, Integer> above = new IdentityHashMap<>();
    int levels = nesting.levelsFromTop(above);
    if (shape.unfrozen().stream().anyMatch(inner -> above.containsKey(inner.nesting))) {
      throw new IllegalArgumentException(
          "A value cannot contain itself (a cycle). Add a copy instead.");
    }
    ValueFreezer.checkDepth(levels + shape.height());
    if (!hashed && value instanceof Freezable child && !child.isFrozen()) {
      child.nesting.link(nesting);
    } else {
      shape.unfrozen().forEach(Freezable::freeze);
    }
    nesting.recount(0, shape.height());
    nesting.grow(ValueSize.PLACE + shape.size());
  }

  /** Undoes one {@link #adopt}. */
  final void disown(Object value) {
    if (ValueFreezer.isScalar(value)) {
      nesting.grow(-ValueSize.PLACE - ValueSize.ofScalar(value));
      return;
    }
    if (value instanceof Freezable child && !child.isFrozen()) {
      child.nesting.unlink(nesting);
    }
    ValueFreezer.Shape shape = ValueFreezer.inspect(value);
    nesting.recount(shape.height(), 0);
    nesting.grow(-ValueSize.PLACE - shape.size());
  }
}
