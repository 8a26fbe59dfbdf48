package io.defcon.internal.deploy;

import io.defcon.UnitSpec;
import io.defcon.host.Snapshot;
import io.defcon.host.UnitHandle;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.UnitStarts;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.driver.Driver;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.unit.CheckedSpec;
import io.defcon.internal.unit.Placement;
import io.defcon.internal.unit.UnitCatalog;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The live deployments of one runtime. Thread-safe. */
public final class Deployments {

  final Driver driver;
  final UnitCatalog catalog;
  final boolean measured;
  final AtomicLong lastRoutineWeighing = new AtomicLong(System.nanoTime());
  private final Entropy entropy;
  private final ChildJvmWorkers workers;
  final DeploymentRegistry registry;

  /** Starts with none. If {@code measured}, each callback's usage is measured. */
  public Deployments(
      Dispatcher dispatcher,
      Driver driver,
      UnitCatalog catalog,
      Entropy entropy,
      boolean measured) {
    this.measured = measured;
    this.workers = new ChildJvmWorkers(dispatcher, driver);
    this.registry = new DeploymentRegistry(workers);
    this.driver = driver;
    this.catalog = catalog;
    this.entropy = entropy;
    dispatcher.urgency.whenBegun(
        () -> registry.members().forEach(family -> family.replacer.skipRestartWait()));
    dispatcher.watchdog().heap.tell(new HeapBlame(registry, dispatcher.notifier()));
  }

  /**
   * Deploys a unit, whose class must be sandboxed unless it is {@code trusted}. A child JVM can be
   * slow to start, so only the last step runs under {@code whileOpen}.
   */
  public UnitHandle deploy(
      String name,
      UnitSpec spec,
      boolean trusted,
      @Nullable Snapshot from,
      Function<Supplier<UnitHandle>, UnitHandle> whileOpen) {
    CheckedSpec checked = CheckedSpec.forDeployment(spec, catalog, trusted, from);
    String misfit = checked.misfit(checked.deployedLabels(), null);
    if (misfit != null) {
      throw new IllegalArgumentException(misfit);
    }
    return Placement.of(checked)
        .whenPrepared(
            checked.type(), () -> whileOpen.apply(() -> startFamily(name, checked, trusted)));
  }

  private UnitHandle startFamily(String name, CheckedSpec checked, boolean trusted) {
    Worker worker = workers.choose(checked);
    DeployedFamily family =
        new DeployedFamily(name, checked, worker, entropy.forName(name), this, trusted);
    UnitStarts.post(family.tenant, family.root()::start, null);
    return family.handle;
  }

  /** Those that have not ended. */
  public List<UnitHandle> handles() {
    return registry.members().stream().<UnitHandle>map(family -> family.handle).toList();
  }

  /** The totals of all that there have been, with the given backlog. */
  public UnitHandle.Counters totals(long events, long bytes) {
    return registry.totals().withBacklog(events, bytes);
  }

  /** Begins to stop them all. */
  public void undeployAll() {
    registry.members().forEach(DeployedFamily::undeploy);
  }

  /** Lets go of the child JVMs of those that did not stop. */
  public void leaveJvms() {
    registry.members().forEach(family -> family.placement.leave(family));
  }

  /** The events that wait for pull units. */
  public long waitingInMailboxes() {
    return registry.members().stream().mapToLong(DeployedFamily::waitingInMailboxes).sum();
  }

  /** The names of those that have not ended. */
  public List<String> names() {
    return registry.members().stream().map(family -> family.name).toList();
  }

  /** Tells the host how many reports were held back. */
  public void flushReports() {
    registry.members().forEach(family -> family.reports.flush());
  }
}
