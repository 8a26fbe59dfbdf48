package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * A shape that is too large for the cache, and so is one event's own. Each step costs the same
 * however many parts there are, also when reads and deletions come between the steps.
 *
 * <p>The chain of steps is the truth. A {@link ColumnIndex} is made from it at the first read, and
 * a later shape takes that over unless another event may still use it.
 *
 * <p>A deleted part leaves a gap among the positions. Only the draft that made the deletion ever
 * has such a shape: it closes the gaps before it is published, and its copies have none.
 */
final class WideShape extends Shape {
  /** The positions that deleted parts had, and how many of those were another event's. */
  record Gaps(int all, int inherited) {}

  /** Null until a deletion has been tried. */
  private final @Nullable Gaps gaps;

  /** The position of the part that this step deletes, or -1. */
  private final int deleted;

  /** Whether several events have it. Each that extends it has set this on its own thread. */
  private boolean shared;

  private volatile @Nullable ColumnIndex index;

  WideShape(Shape parent, String name, int form) {
    this(parent, name, form, parent.gaps(), -1);
  }

  private WideShape(Shape parent, String name, int form, @Nullable Gaps gaps, int deleted) {
    super(parent, name, form, 0, false);
    this.gaps = gaps;
    this.deleted = deleted;
  }

  /** The same parts, as a shape that no other event will have. */
  WideShape forDeleting() {
    return gaps != null ? this : new WideShape(this, name, CARRIES, new Gaps(0, 0), -1);
  }

  /** This shape with a gap in place of one part. */
  WideShape minus(Column column, boolean inherited) {
    Gaps before = gaps == null ? new Gaps(0, 0) : gaps;
    Gaps after = new Gaps(before.all + 1, before.inherited + (inherited ? 1 : 0));
    return new WideShape(this, column.name, DELETES, after, column.position);
  }

  @Override
  @Nullable Gaps gaps() {
    return gaps;
  }

  @Override
  Shape share() {
    shared = true;
    return this;
  }

  @Override
  @Nullable Column findWithoutTable(String partName) {
    return index().oldest(partName);
  }

  @Override
  Column[] columnsWithoutTable() {
    return index().inOrder();
  }

  @Override
  Column column(int position) {
    return index().at(position);
  }

  @Override
  int lastPositionByText(String partName) {
    Column oldest = index().oldest(partName);
    return oldest == null ? -1 : oldest.newestVersion().position;
  }

  ColumnIndex index() {
    ColumnIndex known = index;
    return known != null ? known : catchUp();
  }

  /** While an index changes no shape has it, so an error that cuts this short only loses it. */
  private synchronized ColumnIndex catchUp() {
    ColumnIndex found = index;
    if (found != null) {
      return found;
    }
    WideShape last = this;
    while (found == null && last.parent instanceof WideShape earlier && !earlier.shared) {
      found = earlier.index;
      last = earlier;
    }
    if (found != null && !found.isCommon) {
      last.index = null;
      found = extend(found, last);
    } else if (found == null && gaps == null && IndexCache.admits(this)) {
      found = IndexCache.indexFor(this, () -> extend(new ColumnIndex(size, true), EMPTY));
    } else {
      // It is being read between its changes, and needs one that can follow them.
      found = extend(new ColumnIndex(size, false), EMPTY);
    }
    index = found;
    return found;
  }

  /** Takes the steps that come after an earlier shape. */
  @SuppressWarnings("ReferenceEquality")
  private ColumnIndex extend(ColumnIndex columns, Shape earlier) {
    Deque<Shape> steps = new ArrayDeque<>();
    for (Shape step = this; step != earlier; step = requireNonNull(step.parent)) {
      steps.push(step);
    }
    for (Shape step : steps) {
      if (step instanceof WideShape wide && wide.deleted >= 0) {
        columns.remove(wide.deleted);
      } else if (step.form != CARRIES) {
        columns.add(step.lastColumn(columns.end(), null));
      }
    }
    return columns;
  }
}
