package io.defcon;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Freezable}'s place among its containers.
 *
 * <p>Freezing sets one flag. Each unfrozen object knows its containers, and counts as frozen once
 * any of them does. No field here is written after that, because other units could see it. The
 * links are between these small objects, so that what is contained never keeps a container's
 * contents alive.
 */
final class Nesting {
  private record Link(Nesting container, @Nullable Link next) {}

  private boolean frozen;
  private @Nullable Link containers;

  /** The levels of nesting from here down. */
  private int height;

  /** How many of the contents have each height, which keeps {@link #height} exact on removal. */
  private int @Nullable [] heights;

  /** As {@link ValueSize} counts it. Each change is passed up, so that freezing need not look. */
  private long size;

  Nesting(int height, long size) {
    this.height = height;
    this.size = size;
  }

  long size() {
    return size;
  }

  /** Changes its size, and that of each container as often as that holds it. */
  void grow(long change) {
    size = ValueSize.plus(size, change);
    if (containers == null) {
      return;
    } else if (containers.next == null) {
      containers.container.grow(change);
      return;
    }
    // Level by level, since the paths to the top can be far more than the containers.
    for (Map<Nesting, Long> level = Map.of(this, change); !level.isEmpty(); ) {
      Map<Nesting, Long> above = new HashMap<>();
      level.forEach(
          (node, bytes) -> {
            for (Link link = node.containers; link != null; link = link.next) {
              above.merge(link.container, bytes, ValueSize::plus);
            }
          });
      above.forEach((node, bytes) -> node.size = ValueSize.plus(node.size, bytes));
      level = above;
    }
  }

  int height() {
    return height;
  }

  boolean isFrozen() {
    Nesting node = this;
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

  void freeze() {
    if (!isFrozen()) {
      frozen = true;
    }
  }

  void link(Nesting container) {
    containers = new Link(container, containers);
  }

  private boolean anyContainerFrozen() {
    Set<Nesting> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Nesting> open = new ArrayDeque<>(List.of(this));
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

  int levelsFromTop(IdentityHashMap<Nesting, Integer> known) {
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

  void unlink(Nesting container) {
    Deque<Nesting> before = new ArrayDeque<>();
    Link link = requireNonNull(containers);
    while (link.container != container) {
      before.push(link.container);
      link = requireNonNull(link.next);
    }
    Link rest = link.next;
    for (Nesting kept : before) {
      rest = new Link(kept, rest);
    }
    containers = rest;
  }

  /** Notes that one of the contents went from one height to another; 0 stands for absent. */
  void recount(int from, int to) {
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
