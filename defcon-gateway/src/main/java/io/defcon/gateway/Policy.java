package io.defcon.gateway;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import java.util.List;

/**
 * Sends a publisher's matching events, or some of their fields, to one audience only. Where
 * policies overlap, a reader needs all their audiences. Immutable.
 */
public final class Policy {
  /** The audience of all who may subscribe, and of every unit. It has no tag. */
  public static final String PUBLIC = "public";

  private static final int MAX_FIELDS = 1_024;
  private static final int MAX_PATH = 1_024;

  final String audience;
  final Filter filter;

  /** Empty for whole events. */
  final List<String> fields;

  private Policy(String audience, Filter filter, List<String> fields) {
    this.audience = requireNonNull(audience);
    this.filter = requireNonNull(filter);
    this.fields = fields;
  }

  /** For the whole of each event that matches. */
  public static Policy of(Filter filter, String audience) {
    return new Policy(audience, filter, List.of());
  }

  /** A copy that covers only these fields, each a name or a path such as {@code cargo.value}. */
  public Policy onlyFields(List<String> paths) {
    if (paths.isEmpty() || paths.size() > MAX_FIELDS) {
      throw new IllegalArgumentException(
          "a policy has 1 to 1,024 fields; for whole events, leave 'fields' out");
    } else if (paths.stream().anyMatch(path -> path.isEmpty() || path.length() > MAX_PATH)) {
      throw new IllegalArgumentException("a field's path has 1 to 1,024 characters");
    }
    return new Policy(audience, filter, List.copyOf(paths));
  }
}
