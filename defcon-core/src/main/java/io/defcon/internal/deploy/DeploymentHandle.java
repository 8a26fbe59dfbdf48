package io.defcon.internal.deploy;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.UnitSpec;
import io.defcon.host.Explanation;
import io.defcon.host.Snapshot;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.internal.driver.Driver;
import io.defcon.internal.explain.Explainer;
import io.defcon.internal.flow.SavedState;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.unit.CheckedSpec;
import io.defcon.internal.unit.UnitInstance;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The host's handle on a {@link DeployedFamily}. */
final class DeploymentHandle implements UnitHandle {
  private final DeployedFamily family;

  private final Driver driver;
  private final boolean trusted;

  DeploymentHandle(DeployedFamily family, Driver driver, boolean trusted) {
    this.family = family;
    this.trusted = trusted;
    this.driver = driver;
  }

  @Override
  public String name() {
    return family.name;
  }

  @Override
  public State state() {
    return family.root().state();
  }

  @Override
  public Optional<Throwable> failure() {
    return Optional.ofNullable(family.root().failure());
  }

  @Override
  public Label inputLabel() {
    return family.root().labels().in();
  }

  @Override
  public Label outputLabel() {
    return family.root().labels().out();
  }

  @Override
  public List<UnitInfo> descendants() {
    return family.descendants().stream().map(UnitInstance::info).toList();
  }

  @Override
  public Counters counters() {
    family.memory.want();
    return family
        .totals()
        .withBacklog(
            family.tenant.waitingEvents() + family.waitingInMailboxes(),
            family.tenant.waitingBytes() + family.mailboxes().mapToLong(Backlog::bytes).sum());
  }

  @Override
  public Explanation explain(Event event) {
    return explain(Explainer.of(event));
  }

  @Override
  public Explanation explain(Tap.Observation event) {
    return explain(Explainer.of(event));
  }

  private Explanation explain(Explainer explainer) {
    UnitInstance root = family.root();
    if (root.state() == State.RUNNING) {
      explainer.judge(name(), root, root.subscriptions.members());
    } else {
      explainer.note(
          name()
              + " is "
              + root.state().name().toLowerCase(Locale.ROOT)
              + ", so it has no subscriptions.");
    }
    for (UnitInstance unit : family.descendants()) {
      if (unit.subscriptions.size() > 0) {
        explainer.judge(unit.role().name(), unit, unit.subscriptions.members());
      }
    }
    return explainer.result();
  }

  @Override
  public void replace(UnitSpec spec) {
    replaceWith(checkedSuccessor(spec, null));
  }

  @Override
  public void replace(UnitSpec spec, Snapshot from) {
    replaceWith(checkedSuccessor(spec, requireNonNull(from, "from")));
  }

  @Override
  public void rollback(Snapshot to) {
    replaceWith(stateful().from(SavedState.of(to)));
  }

  @Override
  public Snapshot snapshot() {
    driver.checkOutside("snapshot");
    stateful();
    CompletableFuture<Optional<SavedState>> answer = new CompletableFuture<>();
    family.tenant.postAfterOwnEvents(
        () -> family.replacer.whenSettled(() -> family.root().snapshot(answer::complete)));
    driver.await(answer::isDone, family.quota.limits().time(Limit.DRAIN_TIME));
    return answer
        .getNow(Optional.empty())
        .orElseThrow(
            () ->
                new IllegalStateException(
                    this
                        + " gave no snapshot. It must be running, and its snapshot method must return a value within the drain time; the listener has any exception."));
  }

  private CheckedSpec stateful() {
    checkNotEnded();
    CheckedSpec checked = family.replacer.stateful();
    if (checked == null) {
      throw new IllegalStateException(
          "'" + name() + "' has no state to keep. Make its class a StatefulUnit.");
    }
    return checked;
  }

  private void checkNotEnded() {
    if (family.isEnding() || family.worker().dispatcher().isClosing()) {
      throw new IllegalStateException(
          "The deployment '" + name() + "' has ended as a whole. Deploy it again.");
    }
  }

  private CheckedSpec checkedSuccessor(UnitSpec spec, @Nullable Snapshot from) {
    CheckedSpec checked =
        CheckedSpec.forDeployment(
            spec, family.catalog, trusted && family.placement.jvm() == null, from);
    family.replacer.deployed.check(checked.spec(), family.root().labels());
    return checked;
  }

  private void replaceWith(CheckedSpec checked) {
    checkNotEnded();
    Optional<RuntimeException> problem =
        family.placement.whenPrepared(checked.type(), () -> request(checked));
    if (problem.isPresent()) {
      problem.get().fillInStackTrace();
      throw problem.get();
    }
  }

  private Optional<RuntimeException> request(CheckedSpec successor) {
    CompletableFuture<Optional<RuntimeException>> done = new CompletableFuture<>();
    family.tenant.postAfterOwnEvents(() -> family.replacer.replace(successor, done::complete));
    if (!driver.isInside()) {
      driver.await(done::isDone, family.quota.limits().time(Limit.DRAIN_TIME));
    }
    return done.getNow(Optional.empty());
  }

  @Override
  public boolean awaitStarted(Duration timeout) {
    driver.checkOutside("awaitStarted");
    return driver.await(() -> family.root().state() != State.STARTING, timeout)
        && family.root().hasStarted();
  }

  @Override
  public void undeploy() {
    family.undeploy();
    if (!driver.isInside()) {
      driver.await(family::isGone, family.quota.limits().time(Limit.DRAIN_TIME));
    }
  }

  @Override
  public String toString() {
    return name() + " (" + state() + ")";
  }
}
