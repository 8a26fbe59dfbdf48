package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a {@link WideShape}, by position and by name. It changes only while one draft has
 * it; after that any thread may read it.
 */
final class ColumnIndex {
  /** Null where a part has been deleted. */
  private final List<@Nullable Column> byPosition;

  /** The oldest of each name. This map stays quick even if a unit makes all its names collide. */
  private final Map<String, Column> byName;

  /** Whether it is for all events that are built alike, and so never changes once made. */
  final boolean isCommon;

  private int size;
  private volatile Column @Nullable [] inOrder;

  /** For deletions alone: by name and label, oldest first, as far as {@link #labelled}. */
  private @Nullable Map<String, Map<Label, Deque<Column>>> byLabel;

  private int labelled;

  ColumnIndex(int expected, boolean isCommon) {
    this.isCommon = isCommon;
    byPosition = new ArrayList<>(expected);
    byName = new HashMap<>(expected + expected / 3 + 1);
  }

  /** The position that the next part gets. */
  int end() {
    return byPosition.size();
  }

  Column at(int position) {
    return requireNonNull(byPosition.get(position));
  }

  @Nullable Column oldest(String name) {
    return byName.get(name);
  }

  /** The caller must not write to the array. */
  Column[] inOrder() {
    Column[] all = inOrder;
    if (all == null) {
      all = new Column[size];
      int next = 0;
      for (Column column : byPosition) {
        if (column != null) {
          all[next++] = column;
        }
      }
      inOrder = all;
    }
    return all;
  }

  void add(Column column) {
    byPosition.add(column);
    Column oldest = byName.putIfAbsent(column.name, column);
    if (oldest != null) {
      oldest.addVersion(column);
    }
    resized(1);
  }

  void remove(int position) {
    Column column = at(position);
    byPosition.set(position, null);
    byName.compute(column.name, (name, oldest) -> requireNonNull(oldest).removeVersion(column));
    resized(-1);
  }

  private void resized(int change) {
    size += change;
    if (inOrder != null) {
      inOrder = null;
    }
  }

  /**
   * The newest part with this name and label. Only for a shape that is {@linkplain
   * WideShape#forDeleting one draft's}, whose labels do not change while it has that shape.
   */
  @Nullable Column newest(String name, Label label, EventParts draft) {
    Map<String, Map<Label, Deque<Column>>> names = byLabel == null ? new HashMap<>() : byLabel;
    byLabel = names;
    for (; labelled < end(); labelled++) {
      Column column = byPosition.get(labelled);
      if (column != null) {
        names
            .computeIfAbsent(column.name, any -> new HashMap<>(2))
            .computeIfAbsent(draft.label(column), any -> new ArrayDeque<>(1))
            .add(column);
      }
    }
    Deque<Column> versions = names.getOrDefault(name, Map.of()).get(label);
    if (versions == null) {
      return null;
    }
    while (!versions.isEmpty() && byPosition.get(versions.getLast().position) == null) {
      versions.removeLast();
    }
    return versions.peekLast();
  }
}
