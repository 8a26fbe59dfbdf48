package io.defcon;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value that can be built up and then shared without copying. Putting it in an event freezes it,
 * with all that it contains, in constant time; a change then throws {@link
 * UnsupportedOperationException}. Until then it is for one thread at a time.
 *
 * <p>Only values go in. A cycle, or nesting past 64 levels, is refused as it is made.
 */
@SuppressWarnings("ReferenceEquality") // Containment is about objects, not their contents.
public abstract sealed class Freezable
    permits FreezableList, FreezableSet, FreezableMap, FreezableBytes {
  // Freezing sets one flag. Each unfrozen object knows its containers, and counts as frozen once
  // any of them does. No field here is written after that, because other units could see it.

  private record Link(Freezable container, @Nullable Link next) {}

  private boolean frozen;
  private @Nullable Link containers;

  /** The levels of nesting from here down. */
  private int height;

  /** How many of the contents have each height, which keeps {@link #height} exact on removal. */
  private int @Nullable [] heights;

  Freezable(int height) {
    this.height = height;
  }

  /** Whether this object, or one that contains it, has been frozen. */
  public final boolean isFrozen() {
    Freezable node = this;
    while (!node.frozen) {
      Link link = node.containers;
      if (link == null) {
        return false;
      }
      if (link.next != null) {
        return node.anyContainerFrozen();
      }
      node = link.container;
    }
    return true;
  }

  /** Freezes this object and all that it contains, for good. */
  public final void freeze() {
    if (!isFrozen()) {
      frozen = true;
    }
  }

  final int height() {
    return height;
  }

  /** Call this after any of the caller's code has run: that code may have frozen this object. */
  final void checkMutable() {
    if (isFrozen()) {
      throw new UnsupportedOperationException(
          "This " + getClass().getSimpleName() + " is frozen. Change a copy of it instead.");
    }
  }

  /**
   * Takes in a result of {@link Values#copy}, or throws having changed nothing.
   *
   * @param hashed whether the value will be found by its hash, and so must not change again
   */
  final void adopt(Object value, boolean hashed) {
    checkMutable();
    if (Values.isScalar(value)) {
      return;
    }
    Values.Shape shape = Values.inspect(value);
    IdentityHashMap<Freezable, Integer> above = new IdentityHashMap<>();
    int levels = levelsFromTop(above);
    if (shape.unfrozen().stream().anyMatch(above::containsKey)) {
      throw new IllegalArgumentException(
          "A value cannot contain itself (a cycle). Add a copy instead.");
    }
    Values.checkDepth(levels + shape.height());
    if (!hashed && value instanceof Freezable child && !child.isFrozen()) {
      child.containers = new Link(this, child.containers);
    } else {
      shape.unfrozen().forEach(Freezable::freeze);
    }
    recount(0, shape.height());
  }

  /** Undoes one {@link #adopt}. */
  final void disown(Object value) {
    if (Values.isScalar(value)) {
      return;
    }
    if (value instanceof Freezable child && !child.isFrozen()) {
      child.unlink(this);
    }
    recount(Values.inspect(value).height(), 0);
  }

  private boolean anyContainerFrozen() {
    Set<Freezable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Freezable> open = new ArrayDeque<>(List.of(this));
    while (!open.isEmpty()) {
      for (Link link = open.pop().containers; link != null; link = link.next) {
        if (link.container.frozen) {
          return true;
        }
        if (seen.add(link.container)) {
          open.push(link.container);
        }
      }
    }
    return false;
  }

  private int levelsFromTop(IdentityHashMap<Freezable, Integer> known) {
    Integer levels = known.get(this);
    if (levels == null) {
      int most = 0;
      for (Link link = containers; link != null; link = link.next) {
        most = Math.max(most, link.container.levelsFromTop(known));
      }
      levels = most + 1;
      known.put(this, levels);
    }
    return levels;
  }

  private void unlink(Freezable container) {
    Deque<Freezable> before = new ArrayDeque<>();
    Link link = requireNonNull(containers);
    while (link.container != container) {
      before.push(link.container);
      link = requireNonNull(link.next);
    }
    Link rest = link.next;
    for (Freezable kept : before) {
      rest = new Link(kept, rest);
    }
    containers = rest;
  }

  /** Notes that one of the contents went from one height to another; 0 stands for absent. */
  private void recount(int from, int to) {
    if (heights == null) {
      heights = new int[to + 1];
    } else if (heights.length <= to) {
      heights = Arrays.copyOf(heights, to + 1);
    }
    heights[from]--;
    heights[to]++;
    int tallest = heights.length - 1;
    while (tallest > 0 && heights[tallest] == 0) {
      tallest--;
    }
    int old = height;
    int now = tallest + 1;
    height = now;
    for (Link link = containers; link != null && old != now; link = link.next) {
      link.container.recount(old, now);
    }
  }
}
