package io.defcon.internal.unit;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Label;
import io.defcon.Limits;
import io.defcon.ManagedUnit;
import io.defcon.Privilege;
import io.defcon.PullUnit;
import io.defcon.StatefulUnit;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.host.Snapshot;
import io.defcon.internal.apidata.SpecData;
import io.defcon.internal.childjvm.ExternalJvm;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.SavedState;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A spec that has passed its checks, with its class found, and any snapshot to start from. */
public record CheckedSpec(
    Class<?> type, SpecData<Label, Tag, Privilege, Limits> spec, @Nullable SavedState warm) {
  public static CheckedSpec forDeployment(
      UnitSpec unitSpec, UnitCatalog catalog, boolean trusted, @Nullable Snapshot from) {
    SpecData<Label, Tag, Privilege, Limits> spec = API.data(unitSpec);
    Class<?> type = catalog.resolve(spec).type();
    if (!trusted && !UnitCatalog.isSandboxed(type)) {
      throw new IllegalArgumentException(
          type.getName()
              + " did not come from a Sandbox. Load its jar with Sandbox.load, or use"
              + " deployTrusted if it is the host's own code.");
    }
    if (spec.jvm != null && !UnitCatalog.isSandboxed(type)) {
      throw new IllegalArgumentException(
          type.getName()
              + " did not come from a Sandbox, and a child JVM runs nothing else. Load its jar with Sandbox.load.");
    }
    if (spec.jvm != null && spec.worker != null) {
      throw new IllegalArgumentException(
          "A child JVM has a worker of its own. Leave worker out of the spec.");
    }
    return new CheckedSpec(type, spec, from == null ? null : SavedState.of(from));
  }

  static CheckedSpec forChild(UnitSpec unitSpec, UnitInstance parent) {
    SpecData<Label, Tag, Privilege, Limits> spec = API.data(unitSpec);
    if (spec.isForHost()) {
      String message =
          "declassify, limits, essential, worker and onFailure are for the host. Leave them out.";
      parent.denied(message);
      throw new IllegalArgumentException(message);
    }
    if (spec.type != null && !parent.mayName(spec.type)) {
      String message = "A sandboxed unit starts classes of its own jar only. Use UnitSpec.offered.";
      parent.denied(message);
      throw new IllegalArgumentException(message);
    }
    UnitCatalog.Entry entry = parent.family.catalog.resolve(spec);
    spec.grants.forEach(grant -> parent.checkMayDelegate(grant.getKey(), grant.getValue()));
    return new CheckedSpec(entry.type(), spec, entry.warm());
  }

  static CheckedSpec forInstances(UnitSpec unitSpec, UnitInstance owner) {
    CheckedSpec checked = forChild(unitSpec, owner);
    if (checked.spec.input != null || checked.spec.output != null) {
      throw new IllegalArgumentException(
          "A managed instance takes its labels from its event. Leave out input and output.");
    }
    if (!ManagedUnit.class.isAssignableFrom(checked.type) || checked.pulls()) {
      throw new IllegalArgumentException(
          checked.type.getName()
              + (checked.pulls()
                  ? " is a PullUnit, so it cannot be managed. Make it a ManagedUnit only."
                  : " must implement ManagedUnit."));
    }
    return checked;
  }

  public CheckedSpec from(@Nullable SavedState snapshot) {
    return new CheckedSpec(type, spec, snapshot);
  }

  /** See {@link SavedState#misfit}. */
  public @Nullable String misfit(Labels reader, @Nullable Object deployment) {
    return warm == null ? null : warm.misfit(reader, deployment);
  }

  /** Where the spec asks to run, if not in this JVM. */
  public @Nullable ExternalJvm jvm() {
    return (ExternalJvm) spec.jvm;
  }

  public Labels deployedLabels() {
    return Labels.deployed(input(), output(), spec.declassified);
  }

  boolean isStateful() {
    return StatefulUnit.class.isAssignableFrom(type);
  }

  Label input() {
    return Objects.requireNonNullElse(spec.input, Label.PUBLIC);
  }

  Label output() {
    return Objects.requireNonNullElse(spec.output, Label.PUBLIC);
  }

  public boolean pulls() {
    return PullUnit.class.isAssignableFrom(type);
  }
}
