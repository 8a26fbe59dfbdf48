package io.defcon.internal.index;

import io.defcon.internal.flow.LabelledPart;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Goes down a large index ahead of the searches for some events, so that what those will read is in
 * the processor's cache. It takes each step for all events before the next, and so their cache
 * misses overlap. It decides nothing.
 */
public final class Scout {
  /** An index with fewer ends than this stays in the cache by itself. */
  private static final int LARGE = 16_384;

  // No event or subscription can make it do more than a little work.
  private static final int MAX_STEPS = 128;
  private static final int MAX_PARTS = 16;

  /** One event at one table. */
  private static final class Step {
    final LabelledPart[] parts;
    final Table<Node> table;
    final long bits;
    Table.@Nullable Entry found;

    Step(LabelledPart[] parts, Table<Node> table, long bits) {
      this.parts = parts;
      this.table = table;
      this.bits = bits;
    }
  }

  private final Index index;

  /** Written so that the JIT keeps the reads. */
  @SuppressWarnings("UnusedVariable")
  private int sum;

  /** Makes one for a worker's index. */
  public Scout(Index index) {
    this.index = index;
  }

  /** Whether the index is large enough for this to pay. */
  public boolean isNeeded() {
    return index.ends >= LARGE;
  }

  /** Reads the way to these events' subscriptions, and their conditions. */
  public void explore(List<LabelledPart[]> events) {
    List<Step> steps = new ArrayList<>(events.size());
    for (LabelledPart[] parts : events) {
      leave(index.root, parts, steps);
    }
    List<Group> groups = new ArrayList<>(events.size());
    while (!steps.isEmpty()) {
      steps = take(steps, groups);
    }
    List<Indexed> entries = new ArrayList<>(groups.size());
    for (Group group : groups) {
      Group.addFew(group, entries);
    }
    for (Indexed entry : entries) {
      sum += entry.touch();
    }
    for (Indexed entry : entries) {
      sum += entry.condition.touch();
    }
  }

  private static List<Step> take(List<Step> steps, List<Group> groups) {
    for (Step step : steps) {
      step.found = step.table.chainOf(step.bits);
    }
    for (Step step : steps) {
      step.found = Table.firstWith(step.bits, step.found);
    }
    List<Step> next = new ArrayList<>();
    for (Step step : steps) {
      if (step.found instanceof Node node) {
        if (node.labelled != null) {
          groups.add(node.labelled);
        }
        leave(node, step.parts, next);
      }
    }
    return next;
  }

  private static void leave(Node node, LabelledPart[] parts, List<Step> steps) {
    if (parts.length > MAX_PARTS || (node.few == null && node.byName == null)) {
      return;
    }
    for (LabelledPart part : parts) {
      List<Branch> near = node.near(part.name());
      for (int i = 0; i < Math.min(near.size(), Node.FEW); i++) {
        Branch branch = near.get(i);
        if (!branch.path.isDotted() && branch.path.names(part) && steps.size() < MAX_STEPS) {
          branch.forEachLookUp(
              part.data(), (table, bits) -> steps.add(new Step(parts, table, bits)));
        }
      }
    }
  }
}
