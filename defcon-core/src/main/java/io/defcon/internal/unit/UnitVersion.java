package io.defcon.internal.unit;

import static java.util.Objects.requireNonNullElse;

import io.defcon.internal.apidata.PolicyData;
import org.jspecify.annotations.Nullable;

/**
 * What a deployment needs to know of the code that it runs. It keeps no class alive without need.
 *
 * @param again what to start if the unit must begin anew
 * @param stateful what to roll back, if the unit has opted in
 */
public record UnitVersion(
    PolicyData policy, @Nullable CheckedSpec again, @Nullable CheckedSpec stateful) {
  public static final UnitVersion NONE = new UnitVersion(PolicyData.GO_ON, null, null);

  /** A spec without a policy keeps the last one. */
  public UnitVersion then(CheckedSpec next, Placement placement) {
    PolicyData nextPolicy = requireNonNullElse(next.spec().policy, policy);
    CheckedSpec cold = next.from(null);
    return new UnitVersion(
        nextPolicy,
        nextPolicy.backoff() != null || next.pulls() || placement.jvm() != null ? cold : null,
        next.isStateful() ? cold : null);
  }

  /** The unit has ended, and will not be started again. */
  public UnitVersion ended() {
    return new UnitVersion(policy, null, stateful);
  }
}
