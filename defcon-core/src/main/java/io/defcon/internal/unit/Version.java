package io.defcon.internal.unit;

import static java.util.Objects.requireNonNullElse;

import io.defcon.internal.spec.PolicyData;
import org.jspecify.annotations.Nullable;

/**
 * What a deployment needs to know of the code that it runs. It keeps no class alive without need.
 *
 * @param again what to start if the unit must begin anew
 * @param stateful what to roll back, if the unit has opted in
 */
record Version(PolicyData policy, @Nullable Blueprint again, @Nullable Blueprint stateful) {
  static final Version NONE = new Version(PolicyData.GO_ON, null, null);

  /** A spec without a policy keeps the last one. */
  Version then(Blueprint next, Placement placement) {
    PolicyData nextPolicy = requireNonNullElse(next.spec().policy, policy);
    Blueprint cold = next.from(null);
    return new Version(
        nextPolicy,
        nextPolicy.backoff() != null || next.pulls() || placement.site() != null ? cold : null,
        next.isStateful() ? cold : null);
  }

  /** The unit has ended, and will not be started again. */
  Version ended() {
    return new Version(policy, null, stateful);
  }
}
