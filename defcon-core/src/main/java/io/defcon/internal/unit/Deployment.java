package io.defcon.internal.unit;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.internal.dispatch.Driver;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The host's handle on a {@link Family}. */
final class Deployment implements UnitHandle {
  private final Family family;
  private final Cell root;
  private final Driver driver;

  Deployment(Family family, Driver driver) {
    this.family = family;
    this.root = family.root();
    this.driver = driver;
  }

  @Override
  public String name() {
    return family.name();
  }

  @Override
  public State state() {
    return root.state();
  }

  @Override
  public Optional<Throwable> failure() {
    return Optional.ofNullable(root.failure());
  }

  @Override
  public Label inputLabel() {
    return root.principal.labels().in();
  }

  @Override
  public Label outputLabel() {
    return root.principal.labels().out();
  }

  @Override
  public List<UnitInfo> descendants() {
    return family.descendants().stream().map(Cell::info).toList();
  }

  @Override
  public Counters counters() {
    return family.totals();
  }

  @Override
  public boolean awaitStarted(Duration timeout) {
    driver.checkOutside("awaitStarted");
    return driver.await(() -> root.state() != State.STARTING, timeout) && root.hasStarted();
  }

  @Override
  public void undeploy() {
    family.undeploy();
    if (!driver.isInside()) {
      driver.await(family::isGone, family.quota().limits().time(Limit.DRAIN_TIME));
    }
  }

  @Override
  public String toString() {
    return name() + " (" + state() + ")";
  }
}
