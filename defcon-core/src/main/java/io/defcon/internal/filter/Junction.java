package io.defcon.internal.filter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code AND} or {@code OR} over any number of conditions, so that a long chain is not deep. */
public final class Junction implements Condition {
  final boolean all;
  final Condition[] members;
  private final int terms;
  private final int depth;

  private Junction(boolean all, List<Condition> members, int terms, int depth) {
    this.all = all;
    this.members = members.toArray(new Condition[0]);
    this.terms = terms;
    this.depth = depth;
  }

  /** {@code AND} if {@code all}, otherwise {@code OR}. */
  public static Condition of(boolean all, List<Condition> conditions) {
    List<Condition> members = new ArrayList<>();
    int terms = 0;
    int depth = 0;
    for (Condition condition : conditions) {
      terms += condition.terms();
      if (condition instanceof Junction same && same.all == all) {
        members.addAll(Arrays.asList(same.members));
        depth = Math.max(depth, same.depth);
      } else {
        members.add(condition);
        depth = Math.max(depth, condition.depth() + 1);
      }
    }
    return new Junction(all, members, terms, depth);
  }

  @Override
  public <V> TruthValue test(Selectable<V> parts, V viewer) {
    TruthValue decisive = TruthValue.of(!all);
    TruthValue result = TruthValue.of(all);
    for (Condition member : members) {
      TruthValue truth = member.test(parts, viewer);
      if (truth == decisive) {
        return decisive;
      }
      if (truth == TruthValue.UNKNOWN) {
        result = truth;
      }
    }
    return result;
  }

  /** The innermost terms that keep a condition from being true. */
  public static <V> Stream<Condition> failing(Condition condition, Selectable<V> parts, V viewer) {
    if (condition.test(parts, viewer) == TruthValue.TRUE) {
      return Stream.empty();
    }
    return condition instanceof Junction junction
        ? Stream.of(junction.members).flatMap(member -> failing(member, parts, viewer))
        : Stream.of(condition);
  }

  @Override
  public boolean isSameAs(Condition other) {
    if (!(other instanceof Junction that)
        || all != that.all
        || members.length != that.members.length) {
      return false;
    }
    for (int i = 0; i < members.length; i++) {
      if (!members[i].isSameAs(that.members[i])) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void forEachPath(Consumer<PartPath> action) {
    for (Condition member : members) {
      member.forEachPath(action);
    }
  }

  @Override
  public int terms() {
    return terms;
  }

  @Override
  public int depth() {
    return depth;
  }

  @Override
  public String toString() {
    return Stream.of(members)
        .map(member -> member instanceof Junction ? "(" + member + ")" : member.toString())
        .collect(Collectors.joining(all ? " AND " : " OR "));
  }
}
