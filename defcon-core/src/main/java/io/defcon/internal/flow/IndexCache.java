package io.defcon.internal.flow;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The indexes of the last few wide events, so that one that is built like them need not make its
 * own. As with a cached {@link Shape}, nothing that a unit can observe may depend on a hit.
 * Thread-safe.
 */
final class IndexCache {
  // These and the limit on a name's length bound it, whatever units do.
  private static final int BITS = 5;
  private static final int MAX_PARTS = 1_100;

  private static final int GOLDEN_RATIO = 0x9E3779B9;
  private static final AtomicReferenceArray<@Nullable ColumnIndex> RECENT =
      new AtomicReferenceArray<>(1 << BITS);

  private IndexCache() {}

  /** Sets the class up. */
  static void prepare() {}

  static boolean admits(Shape shape) {
    return shape.size <= MAX_PARTS;
  }

  /** For a shape without gaps. */
  static ColumnIndex indexFor(Shape shape, Supplier<ColumnIndex> maker) {
    int hash = 0;
    for (Shape step = shape; step.parent != null; step = step.parent) {
      if (step.name.length() > Shape.MAX_CACHED_NAME) {
        return maker.get();
      }
      hash = (Integer.rotateLeft(hash, 15) + step.name.hashCode() + step.form) * GOLDEN_RATIO;
    }
    int place = hash >>> (Integer.SIZE - BITS);
    ColumnIndex index = RECENT.get(place);
    if (index == null || !fits(index, shape)) {
      index = maker.get();
      RECENT.set(place, index);
    }
    return index;
  }

  /** The names and forms of the parts settle where each is kept. */
  private static boolean fits(ColumnIndex index, Shape shape) {
    boolean same = index.end() == shape.size;
    for (Shape step = shape; same && step.parent != null; step = step.parent) {
      if (step.form != Shape.CARRIES) {
        Column column = index.at(step.size - 1);
        same = column.form == step.form && column.name.equals(step.name);
      }
    }
    return same;
  }
}
