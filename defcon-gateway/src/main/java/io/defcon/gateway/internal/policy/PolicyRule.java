package io.defcon.gateway.internal.policy;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.gateway.internal.json.RequestedFilter;
import io.defcon.internal.transfer.EventTransfer;
import java.util.List;
import java.util.Set;

/** One policy, the host's or a client's. Two that say the same are still two. Immutable. */
public final class PolicyRule {
  public static final String PUBLIC = "public";

  /** As many as an event can have levels. */
  static final int MAX_STEPS = 64;

  private static final int MAX_FIELDS = 1_024;
  private static final int MAX_PATH = 1_024;

  public final String audience;
  public final Filter filter;

  /** The paths that the filter tests. */
  final Set<String> keys;

  /** Empty for whole events. */
  public final List<String> fields;

  private PolicyRule(String audience, Filter filter, List<String> fields) {
    this.audience = requireNonNull(audience);
    this.filter = requireNonNull(filter);
    this.keys = EventTransfer.pathsOf(filter);
    this.fields = fields;
  }

  /** For whole events. */
  public PolicyRule(String audience, Filter filter) {
    this(audience, filter, List.of());
  }

  public PolicyRule withFields(List<String> paths) {
    if (paths.isEmpty() || paths.size() > MAX_FIELDS) {
      throw new IllegalArgumentException(
          "a policy has 1 to 1,024 fields; for whole events, leave 'fields' out");
    }
    for (String path : paths) {
      if (path.isEmpty() || path.length() > MAX_PATH || RequestedFilter.steps(path) > MAX_STEPS) {
        throw new IllegalArgumentException(
            "a field's path has 1 to 1,024 characters and up to 64 steps");
      }
    }
    return new PolicyRule(audience, filter, List.copyOf(paths));
  }
}
