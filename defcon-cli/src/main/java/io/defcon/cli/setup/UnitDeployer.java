package io.defcon.cli.setup;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.StatefulUnit;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.file.IsolationNeeds.Isolation;
import io.defcon.cli.plan.JvmPlan;
import io.defcon.host.Defcon;
import io.defcon.host.Gate;
import io.defcon.host.UnitHandle;
import io.defcon.remote.ChildJvm;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Sets a deployment up in a runtime, with each unit where a plan puts it. */
public final class UnitDeployer {
  private final DeploymentSpec deployment;
  private final JvmPlan plan;
  private final LoadedJars jars;
  private final Map<String, ChildJvm> children = new HashMap<>();

  /** Loads the classes, and starts nothing. */
  public UnitDeployer(DeploymentSpec deployment, JvmPlan plan, LoadedJars jars) {
    this.deployment = deployment;
    this.plan = plan;
    this.jars = jars;
    deployment.offers().values().forEach(code -> jars.unitClass(code, false));
    deployment.units().forEach(this::checkClass);
    plan.heapsMib(deployment.units())
        .forEach((name, mib) -> children.put(name, ChildJvm.builder(name).heapMib(mib).build()));
  }

  private Class<? extends Unit> classOf(DeploymentSpec.UnitEntry unit) {
    return jars.unitClass(unit.code(), plan.placement(unit.name()).level() == Isolation.TRUSTED);
  }

  private void checkClass(DeploymentSpec.UnitEntry unit) {
    Class<? extends Unit> type = classOf(unit);
    if (unit.snapshotEvery() != null && !StatefulUnit.class.isAssignableFrom(type)) {
      throw unit.code()
          .location()
          .error(
              type.getName()
                  + " has no state to snapshot; make it a StatefulUnit, or remove 'snapshot-every'");
    }
  }

  /** Makes the tags, offers, retained events and gates. */
  public DeclaredTags prepare(Defcon defcon, Map<String, UUID> identities) {
    DeclaredTags tags = new DeclaredTags(defcon, deployment.tags(), identities);
    deployment.offers().forEach((name, code) -> defcon.offer(name, jars.unitClass(code, false)));
    deployment
        .retained()
        .forEach(kept -> defcon.retain(kept.filter(), kept.key(), tags.all(kept.endorsers())));
    for (DeploymentSpec.FileGate files : deployment.gates()) {
      try {
        defcon.openStatelessGate(
            files.name(), Label.PUBLIC, tags.label(files.label()), Gate.files(files.folder()));
      } catch (IOException e) {
        throw files
            .location()
            .error(
                files.folder()
                    + " is no folder that can be read; a path here starts from the deployment file's folder");
      }
    }
    return tags;
  }

  /** Adds each unit's handle, and gives the first unit that did not start. */
  public Optional<DeploymentSpec.UnitEntry> deploy(
      Defcon defcon, DeclaredTags tags, Map<String, UnitHandle> handles) {
    for (DeploymentSpec.UnitEntry unit : deployment.units()) {
      JvmPlan.Placement placement = plan.placement(unit.name());
      try {
        UnitSpec spec = tags.spec(unit, classOf(unit));
        handles.put(
            unit.name(),
            switch (placement.level()) {
              case TRUSTED -> defcon.deployTrusted(unit.name(), spec);
              case WOVEN -> defcon.deploy(unit.name(), spec);
              case PROCESS ->
                  defcon.deploy(
                      unit.name(), requireNonNull(children.get(placement.jvm())).place(spec));
            });
      } catch (IllegalArgumentException | IllegalStateException e) {
        throw unit.code().location().error(String.valueOf(e.getMessage()));
      }
    }
    // A pull unit subscribes after its start. Units that are never idle must not hold up the
    // inputs.
    defcon.awaitIdle(deployment.settings().limits().time(Limit.CALLBACK_CPU_TIME));
    return deployment.units().stream()
        .filter(
            unit -> !requireNonNull(handles.get(unit.name())).awaitStarted(Duration.ofMinutes(1)))
        .findFirst();
  }
}
