package io.defcon.gateway;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.internal.transfer.EventTransfer;
import java.util.List;
import java.util.Set;

/**
 * Sends a publisher's matching events, or some of their fields, to one audience only. Where
 * policies overlap, a reader needs all their audiences. Immutable.
 */
public final class Policy {
  /** The audience of all who may subscribe, and of every unit. It has no tag. */
  public static final String PUBLIC = "public";

  /** As many as an event can have levels. */
  static final int MAX_STEPS = 64;

  private static final int MAX_FIELDS = 1_024;
  private static final int MAX_PATH = 1_024;

  final String audience;
  final Filter filter;

  /** The paths that the filter tests. */
  final Set<String> keys;

  /** Empty for whole events. */
  final List<String> fields;

  private Policy(String audience, Filter filter, List<String> fields) {
    this.audience = requireNonNull(audience);
    this.filter = requireNonNull(filter);
    this.keys = EventTransfer.pathsOf(filter);
    this.fields = fields;
  }

  /** For the whole of each event that matches. */
  public static Policy of(Filter filter, String audience) {
    return new Policy(audience, filter, List.of());
  }

  /**
   * The same for a selector. It refuses likely slips, with which the policy would hide nothing: a
   * field on the right of {@code =} or {@code <>} needs parentheses, and a minus sign spaces.
   *
   * @throws IllegalArgumentException if it has such a slip, is empty, or is no selector
   */
  public static Policy ofSelector(String selector, String audience) {
    if (selector.isBlank()) {
      throw new IllegalArgumentException("the selector is empty; for every event, write TRUE");
    }
    Filter filter = Filter.parse(selector);
    Slips.checkSelector(selector);
    return of(filter, audience);
  }

  /** A copy that covers only these fields, each a name or a path such as {@code cargo.value}. */
  public Policy onlyFields(List<String> paths) {
    Policy narrowed = withFields(paths);
    narrowed.fields.forEach(Slips::checkPath);
    return narrowed;
  }

  Policy withFields(List<String> paths) {
    if (paths.isEmpty() || paths.size() > MAX_FIELDS) {
      throw new IllegalArgumentException(
          "a policy has 1 to 1,024 fields; for whole events, leave 'fields' out");
    }
    for (String path : paths) {
      if (path.isEmpty() || path.length() > MAX_PATH || steps(path) > MAX_STEPS) {
        throw new IllegalArgumentException(
            "a field's path has 1 to 1,024 characters and up to 64 steps");
      }
    }
    return new Policy(audience, filter, List.copyOf(paths));
  }

  static long steps(String path) {
    return 1 + path.chars().filter(letter -> letter == '.').count();
  }
}
