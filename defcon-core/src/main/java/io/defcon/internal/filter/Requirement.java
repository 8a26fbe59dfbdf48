package io.defcon.internal.filter;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that an event must have for a condition to be true. An index files subscriptions under
 * these.
 *
 * @param path where there must be a value
 * @param key its {@link Relation#key}, a {@link Span} that it must be in, or null if any value may
 *     do
 */
public record Requirement(PartPath path, @Nullable Object key) {
  private static final List<List<Requirement>> NOTHING = List.of(List.of());
  private static final int MAX_PRODUCT = 64;
  private static final int MAX_PER_ROUTE = 4;

  /**
   * Values first and then spans, since they narrow most. Values stay as written, where the kind of
   * event mostly comes first, so that a search has one way to go. The rest are sorted by name.
   */
  private static final Comparator<Requirement> ORDER =
      Comparator.comparingInt(Requirement::rank)
          .thenComparing(r -> r.rank() == 0 ? "" : r.path.whole());

  private int rank() {
    return key == null ? 2 : key instanceof Span ? 1 : 0;
  }

  /** Lists of requirements such that the condition is true only if all of one list are met. */
  public static List<List<Requirement>> routes(Condition condition) {
    List<List<Requirement>> alternatives = alternatives(condition);
    if (alternatives.size() == 1) {
      return List.of(tidy(alternatives.get(0)));
    }
    return alternatives.stream().map(Requirement::tidy).distinct().toList();
  }

  /** In order, without repeats, and with at most one span, which has all the bounds on its path. */
  private static List<Requirement> tidy(List<Requirement> route) {
    if (route.size() < 2) {
      return route;
    }
    List<Requirement> sorted = new ArrayList<>(route);
    sorted.sort(ORDER);
    List<Requirement> kept = new ArrayList<>(MAX_PER_ROUTE);
    for (Requirement next : sorted) {
      Requirement last = kept.isEmpty() ? null : kept.get(kept.size() - 1);
      if (last != null && last.key instanceof Span span && next.key instanceof Span more) {
        if (last.path.equals(next.path)) {
          kept.set(kept.size() - 1, new Requirement(last.path, span.and(more)));
        }
      } else if (kept.size() < MAX_PER_ROUTE && !kept.contains(next)) {
        kept.add(next);
      }
    }
    return kept;
  }

  private static List<List<Requirement>> alternatives(Condition condition) {
    if (condition instanceof Condition.Compare compare && compare.relation() == Relation.EQ) {
      return List.of(equal(compare.path(), compare.operand()));
    }
    if (condition instanceof Condition.Compare compare) {
      return List.of(
          List.of(new Requirement(compare.path(), Span.of(compare.relation(), compare.operand()))));
    }
    if (condition instanceof Comparison between && between.implied != null) {
      return alternatives(between.implied);
    }
    if (condition instanceof InCondition in) {
      return in.operands.stream().map(operand -> equal(in.path(), operand)).toList();
    }
    if (condition instanceof Condition.OnPath test) {
      return List.of(List.of(new Requirement(test.path(), null)));
    }
    if (condition instanceof Comparison) {
      List<Requirement> all = new ArrayList<>();
      condition.forEachPath(path -> all.add(new Requirement(path, null)));
      return List.of(all);
    }
    if (condition instanceof Junction junction) {
      return junction.all ? ofAll(junction.members) : ofAny(junction.members);
    }
    return NOTHING;
  }

  private static List<Requirement> equal(PartPath path, Object operand) {
    return List.of(new Requirement(path, Relation.key(operand)));
  }

  private static List<List<Requirement>> ofAny(Condition[] members) {
    List<List<Requirement>> union = new ArrayList<>();
    for (Condition member : members) {
      union.addAll(alternatives(member));
    }
    return union.contains(List.<Requirement>of()) ? NOTHING : union;
  }

  /** Leaving a member out only widens the routes, so one that would multiply them is left out. */
  private static List<List<Requirement>> ofAll(Condition[] members) {
    List<List<Requirement>> product = NOTHING;
    for (Condition member : members) {
      List<List<Requirement>> next = alternatives(member);
      if (product.size() > 1 && next.size() > 1 && product.size() * next.size() > MAX_PRODUCT) {
        continue;
      }
      List<List<Requirement>> longer = new ArrayList<>();
      for (List<Requirement> route : product) {
        for (List<Requirement> more : next) {
          longer.add(Stream.concat(route.stream(), more.stream()).toList());
        }
      }
      product = longer;
      if (product.isEmpty() || product.get(0).size() > 2 * MAX_PER_ROUTE) {
        break;
      }
    }
    return product;
  }
}
