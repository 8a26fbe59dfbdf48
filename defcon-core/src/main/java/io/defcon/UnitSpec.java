package io.defcon;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.apidata.GrowingList;
import io.defcon.internal.apidata.GrowingMap;
import io.defcon.internal.apidata.SpecData;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * How to build a unit: a class, labels, grants and frozen values, and never an object of the
 * caller's. Immutable; each method returns a changed copy.
 */
public final class UnitSpec {
  private static final UnitSpec BLANK = new UnitSpec(new SpecData<>());

  final SpecData<Label, Tag, Privilege, Limits> data;

  UnitSpec(SpecData<Label, Tag, Privilege, Limits> data) {
    this.data = data;
  }

  /** A unit of this class. Sandboxed code may name only classes of its own jar. */
  public static UnitSpec of(Class<? extends Unit> type) {
    requireNonNull(type, "type");
    return BLANK.change(copy -> copy.type = type);
  }

  /** A unit of the class that the host offers to all under this name. */
  public static UnitSpec offered(String name) {
    requireNonNull(name, "name");
    return BLANK.change(copy -> copy.offered = name);
  }

  /** What the unit may read; {@code PUBLIC} by default. Not for managed subscriptions. */
  public UnitSpec input(Label label) {
    requireNonNull(label, "label");
    return change(copy -> copy.input = label);
  }

  /**
   * What the unit writes at; {@code PUBLIC} by default. The input's secrecy is always added. Not
   * for managed subscriptions.
   */
  public UnitSpec output(Label label) {
    requireNonNull(label, "label");
    return change(copy -> copy.output = label);
  }

  /** Privileges that the unit starts with. */
  public UnitSpec grant(Tag tag, Privilege... privileges) {
    List<Map.Entry<Tag, Privilege>> more =
        Stream.of(privileges).map(privilege -> Map.entry(tag, privilege)).toList();
    return change(copy -> copy.grants = GrowingList.of(copy.grants, more));
  }

  /** A value for {@link UnitContext#config}. It is frozen or copied now, as in an event. */
  public UnitSpec config(String key, Object value) {
    Map<String, Object> config =
        GrowingMap.of(data.config, requireNonNull(key, "key"), ValueFreezer.freeze(value));
    return change(copy -> copy.config = config);
  }

  /** How long a managed instance lives without a delivery. */
  public UnitSpec idleTimeout(Duration timeout) {
    if (timeout.isNegative()) {
      throw new IllegalArgumentException("The idle timeout must be zero or more, not " + timeout);
    }
    return change(copy -> copy.idleTimeout = timeout);
  }

  /** Leaves these secrecy tags out of the output label. For the host only. */
  public UnitSpec declassify(Tag... tags) {
    return change(copy -> copy.declassified = GrowingList.of(copy.declassified, List.of(tags)));
  }

  /** Limits for this deployment and its descendants. For the host only. */
  public UnitSpec limits(Limits limits) {
    limits.checkFitsDeployment();
    return change(copy -> copy.limits = limits);
  }

  /** Exempts this deployment from {@link Limit#HARD_BACKLOG}. For the host only. */
  public UnitSpec essential() {
    return change(copy -> copy.essential = true);
  }

  /**
   * The worker, counted from 0, that runs this deployment and its descendants. Otherwise
   * deployments go to the workers in turn. For the host only.
   */
  public UnitSpec worker(int number) {
    if (number < 0) {
      throw new IllegalArgumentException(
          "Workers are counted from 0, so there is no " + number + ".");
    }
    return change(copy -> copy.worker = number);
  }

  /** What becomes of the deployed unit if it throws. For the host only. */
  public UnitSpec onFailure(FailurePolicy policy) {
    return change(copy -> copy.policy = policy.data);
  }

  private UnitSpec change(Consumer<SpecData<Label, Tag, Privilege, Limits>> change) {
    SpecData<Label, Tag, Privilege, Limits> copy = data.copy();
    change.accept(copy);
    return new UnitSpec(copy);
  }

  @Override
  public String toString() {
    return "UnitSpec[" + (data.type == null ? data.offered : data.type.getName()) + "]";
  }
}
