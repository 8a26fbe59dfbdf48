package io.defcon.gateway;

import io.defcon.Filter;
import io.defcon.gateway.internal.policy.PolicyMistakes;
import io.defcon.gateway.internal.policy.PolicyRule;
import java.util.List;

/**
 * Sends a publisher's matching events, or some of their fields, to one audience only. Where
 * policies overlap, a reader needs all their audiences. Immutable.
 */
public final class Policy {
  /** The audience of all who may subscribe, and of every unit. It has no tag. */
  public static final String PUBLIC = PolicyRule.PUBLIC;

  final PolicyRule rule;

  private Policy(PolicyRule rule) {
    this.rule = rule;
  }

  /** For the whole of each event that matches. */
  public static Policy of(Filter filter, String audience) {
    return new Policy(new PolicyRule(audience, filter));
  }

  /**
   * The same for a selector. It refuses likely mistakes, with which the policy would hide nothing:
   * a field on the right of {@code =} or {@code <>} needs parentheses, and a minus sign spaces.
   *
   * @throws IllegalArgumentException if it has such a mistake, is empty, or is no selector
   */
  public static Policy ofSelector(String selector, String audience) {
    if (selector.isBlank()) {
      throw new IllegalArgumentException("the selector is empty; for every event, write TRUE");
    }
    Filter filter = Filter.parse(selector);
    PolicyMistakes.checkSelector(selector);
    return of(filter, audience);
  }

  /** A copy that covers only these fields, each a name or a path such as {@code cargo.value}. */
  public Policy onlyFields(List<String> paths) {
    PolicyRule narrowed = rule.withFields(paths);
    narrowed.fields.forEach(PolicyMistakes::checkPath);
    return new Policy(narrowed);
  }
}
