package io.defcon.internal.unit;

import io.defcon.UnitSpec;
import io.defcon.host.UnitHandle;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Driver;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.ring.Roster;
import java.util.List;

/** The live deployments of one runtime. Thread-safe. */
public final class Deployments {
  private final Dispatcher dispatcher;
  private final Driver driver;
  private final Catalog catalog;
  private final Entropy entropy;
  private final Roster<Family> families = new Roster<>();

  /** Starts with none. */
  public Deployments(Dispatcher dispatcher, Driver driver, Catalog catalog, Entropy entropy) {
    this.dispatcher = dispatcher;
    this.driver = driver;
    this.catalog = catalog;
    this.entropy = entropy;
  }

  /** Deploys a unit, whose class must be sandboxed unless it is {@code trusted}. */
  public UnitHandle deploy(String name, UnitSpec spec, boolean trusted) {
    Blueprint blueprint = Blueprint.forDeployment(spec, catalog, trusted);
    Worker worker = dispatcher.place();
    Family family = new Family(name, blueprint, worker, catalog, entropy.forName(name), families);
    worker.postStart(family.root()::start, null);
    return new Deployment(family, driver);
  }

  /** Begins to stop them all. */
  public void undeployAll() {
    families.members().forEach(Family::undeploy);
  }

  /** The events that wait for pull units. */
  public long waitingInMailboxes() {
    return families.members().stream().mapToLong(Family::waitingInMailboxes).sum();
  }

  /** The names of those that have not ended. */
  public List<String> names() {
    return families.members().stream().map(Family::name).toList();
  }

  /** Tells the host how many reports were held back. */
  public void flushReports() {
    families.members().forEach(family -> family.reports().flush());
  }
}
