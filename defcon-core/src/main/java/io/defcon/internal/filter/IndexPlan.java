package io.defcon.internal.filter;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How an index can answer a condition.
 *
 * @param routes the condition is true only of an event that meets all of one of these
 * @param bound and that is within these bounds
 * @param exact whether it is true of every such event, so that it need not be tested
 */
public record IndexPlan(List<List<Requirement>> routes, @Nullable Bound bound, boolean exact) {
  /** Proving exactness looks at each term for each route. */
  private static final int MAX_PROOF_STEPS = 100_000;

  /** The plan for a condition. */
  public static IndexPlan of(Condition condition) {
    List<List<Requirement>> routes = Requirement.routes(condition);
    if (condition instanceof Condition.Compare lone && lone.relation() == Relation.EQ) {
      return new IndexPlan(routes, null, implies(routes.get(0).get(0).key(), lone));
    }
    Map<String, Span> spans = new TreeMap<>();
    List<Condition> rest = new ArrayList<>(2);
    split(condition, spans, rest);
    Bound bound = null;
    for (Map.Entry<String, Span> span : spans.entrySet()) {
      bound = new Bound(span.getKey(), span.getValue().low(), span.getValue().high(), bound);
    }
    return new IndexPlan(routes, bound, isProved(rest, routes));
  }

  /** Sorts the terms that must all hold into those that are bounds, and the rest. */
  private static void split(Condition condition, Map<String, Span> spans, List<Condition> rest) {
    if (condition instanceof Junction junction && junction.all) {
      for (Condition member : junction.members) {
        split(member, spans, rest);
      }
    } else if (condition instanceof Comparison between && between.implied != null) {
      // A bound is used only where a part has one version, and then the two mean the same.
      List<Condition> others = new ArrayList<>(0);
      split(between.implied, spans, others);
      if (!others.isEmpty()) {
        rest.add(condition);
      }
    } else if (!(condition instanceof Condition.Compare compare && addSpan(compare, spans))) {
      rest.add(condition);
    }
  }

  private static boolean addSpan(Condition.Compare compare, Map<String, Span> spans) {
    Span span = Span.of(compare.relation(), compare.operand());
    String name = compare.path().whole();
    if (span == null
        || compare.path().isDotted()
        || (spans.size() == Bound.MAX_PARTS && !spans.containsKey(name))) {
      return false;
    }
    spans.merge(name, span, Span::intersection);
    return true;
  }

  private static boolean isProved(List<Condition> terms, List<List<Requirement>> routes) {
    long steps = 0;
    for (Condition term : terms) {
      steps += routes.size() * (term instanceof InCondition ? 1L : term.terms());
      if (steps > MAX_PROOF_STEPS) {
        return false;
      }
      for (List<Requirement> route : routes) {
        if (!implies(route, term)) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean implies(List<Requirement> route, Condition condition) {
    if (condition instanceof Junction junction) {
      Stream<Condition> members = Stream.of(junction.members);
      return junction.all
          ? members.allMatch(member -> implies(route, member))
          : members.anyMatch(member -> implies(route, member));
    } else if (condition instanceof Condition.OnPath term) {
      for (Requirement met : route) {
        if (met.path().equals(term.path()) && implies(met.key(), term)) {
          return true;
        }
      }
    }
    return condition instanceof Condition.Constant constant && constant.value();
  }

  private static boolean implies(@Nullable Object key, Condition.OnPath term) {
    if (term instanceof Condition.Exists) {
      return true;
    } else if (key == null) {
      return false;
    } else if (term instanceof InCondition in) {
      return in.operandsWith(key).stream().anyMatch(Relation::hasExactKey);
    }
    return term instanceof Condition.Compare compare
        && compare.relation() == Relation.EQ
        && key.equals(Relation.key(compare.operand()))
        && Relation.hasExactKey(compare.operand());
  }
}
