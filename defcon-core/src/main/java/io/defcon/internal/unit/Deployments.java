package io.defcon.internal.unit;

import io.defcon.UnitSpec;
import io.defcon.host.Snapshot;
import io.defcon.host.UnitHandle;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Driver;
import io.defcon.internal.dispatch.Starts;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.entropy.Entropy;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The live deployments of one runtime. Thread-safe. */
public final class Deployments {

  final Driver driver;
  final Catalog catalog;
  final boolean measured;
  final AtomicLong lastRoutineWeighing = new AtomicLong(System.nanoTime());
  private final Entropy entropy;
  private final SiteWorkers workers;
  final Registry registry;

  /** Starts with none. If {@code measured}, each callback's usage is measured. */
  public Deployments(
      Dispatcher dispatcher, Driver driver, Catalog catalog, Entropy entropy, boolean measured) {
    this.measured = measured;
    this.workers = new SiteWorkers(dispatcher, driver);
    this.registry = new Registry(workers);
    this.driver = driver;
    this.catalog = catalog;
    this.entropy = entropy;
    dispatcher.hurry.whenBegun(
        () -> registry.members().forEach(family -> family.succession.hurry()));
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
    Blueprint blueprint = Blueprint.forDeployment(spec, catalog, trusted, from);
    String misfit = blueprint.misfit(blueprint.deployedLabels(), null);
    if (misfit != null) {
      throw new IllegalArgumentException(misfit);
    }
    return Placement.of(blueprint)
        .whenPrepared(
            blueprint.type(), () -> whileOpen.apply(() -> found(name, blueprint, trusted)));
  }

  private UnitHandle found(String name, Blueprint blueprint, boolean trusted) {
    Worker worker = workers.choose(blueprint);
    DeployedFamily family = new DeployedFamily(name, blueprint, worker, entropy.forName(name), this, trusted);
    Starts.post(family.tenant, family.root()::start, null);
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
  public void leaveSites() {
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
