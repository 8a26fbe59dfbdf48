package io.defcon.internal.deploy;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.message.SenderRole;
import io.defcon.internal.pull.PullInstance;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.MemberList;
import io.defcon.internal.unit.CheckedSpec;
import io.defcon.internal.unit.Family;
import io.defcon.internal.unit.RootLifecycle;
import io.defcon.internal.unit.UnitInstance;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps the members of one family: admits, counts and ends them. Thread-safe. */
final class DeployedFamily extends Family implements Tenant.Members {
  private static final int MAX_THREADS_GIVEN_UP = 4;

  private final DeploymentRegistry registry;

  final long number;
  final Worker home;
  final KeptMemory memory;
  final UnitReplacer replacer;
  final DeploymentHandle handle;
  private volatile UnitInstance root;

  /** The version that the root is to replace, until its start has ended. Guarded by this. */
  private @Nullable UnitInstance predecessor;

  private volatile boolean failedForMemory;

  private final MemberList<UnitInstance> descendants = new MemberList<>();

  /** What the registry has of its totals. Guarded by the registry. */
  CounterTotals counted = CounterTotals.NONE;

  /** Used on the worker. */
  private int threadsGivenUp;

  // Guarded by this.
  private long deliveries;
  private long published;
  private long exceptions;
  private long failures;
  private long descendantsStarted;
  private int pullThreads;
  private boolean rootRetired;
  private boolean successorExpected;
  private boolean ending;

  DeployedFamily(
      String name,
      CheckedSpec checked,
      Worker worker,
      Entropy entropy,
      Deployments all,
      boolean trusted) {
    super(name, checked, worker, all.catalog, all.measured);
    this.home = worker;
    this.registry = all.registry;
    this.number = registry.nextNumber();
    this.memory = new KeptMemory(this, all.lastRoutineWeighing);
    Labels labels = checked.deployedLabels();
    this.root = newInstance(new SenderRole(name, tenant), checked, labels, entropy);
    this.replacer = new UnitReplacer(this, checked);
    this.handle = new DeploymentHandle(this, all.driver, trusted);
    root.grantAtStart(checked.spec().grants);
    registry.join(this);
    tenant.attach(this);
  }

  @Override
  public RootLifecycle lifecycle() {
    return replacer;
  }

  @Override
  public UnitInstance newInstance(
      SenderRole role, CheckedSpec checked, Labels labels, Entropy entropy) {
    return checked.pulls()
        ? new PullInstance(this, role, checked, labels, entropy)
        : new UnitInstance(this, role, checked, Principal.Kind.UNIT, labels, entropy);
  }

  UnitInstance root() {
    return root;
  }

  synchronized boolean isRootRetired() {
    return rootRetired;
  }

  synchronized boolean isEnding() {
    return ending;
  }

  /**
   * Keeps the family from ending with its root, or revives it. False if it is too late. On the
   * worker.
   */
  boolean expectSuccessor() {
    synchronized (this) {
      // Not isGone: whether a descendant lives can be a secret from the successor.
      if (ending || (rootRetired && home.dispatcher().isClosing())) {
        return false;
      }
      successorExpected = true;
    }
    registry.join(this);
    tenant.attach(this);
    return true;
  }

  /** Takes the version that is to go on if the root's start fails, if there is one. */
  synchronized void setRoot(UnitInstance successor, @Nullable UnitInstance fallback) {
    root = successor;
    predecessor = fallback;
    rootRetired = false;
    successorExpected = false;
  }

  /** The root has started. */
  void forgetPredecessor() {
    synchronized (this) {
      predecessor = null;
    }
    leaveIfGone();
  }

  List<UnitInstance> descendants() {
    return descendants.members();
  }

  @Override
  public boolean admit(UnitInstance unit, CheckedSpec checked) {
    String misfit = checked.misfit(unit.labels(), null);
    if (misfit != null) {
      unit.denied("It was not started. " + misfit);
      return false;
    }
    boolean pulls = unit instanceof PullInstance;
    Limit reached = null;
    synchronized (this) {
      if (ending) {
        return false;
      } else if (descendants.size() >= quota.count(Limit.DESCENDANTS)) {
        reached = Limit.DESCENDANTS;
      } else if (pulls && pullThreads >= quota.count(Limit.PULL_THREADS)) {
        reached = Limit.PULL_THREADS;
      } else {
        pullThreads += pulls ? 1 : 0;
        descendantsStarted++;
        unit.membership = descendants.add(unit);
        noteReader(unit.in());
      }
    }
    if (reached == null) {
      unit.grantAtStart(checked.spec().grants);
      return true;
    }
    unit.limitReached(reached, "It was not started: the limit is " + quota.count(reached) + ".");
    return false;
  }

  @Override
  public synchronized void pullThreadEnded(UnitInstance unit) {
    pullThreads -= unit.isRoot() ? 0 : 1;
  }

  @Override
  public void retire(UnitInstance unit) {
    boolean succeeded;
    boolean gone;
    synchronized (this) {
      deliveries += unit.deliveries;
      published += unit.published;
      exceptions += unit.exceptions;
      failures += unit.failure() == null ? 0 : 1;
      if (unit.membership != null) {
        unit.membership.leave();
      } else if (unit == root) {
        rootRetired = true;
        successorExpected |=
            !ending && predecessor == null && unit.failure() != null && replacer.restarts();
      }
      succeeded = unit == root && successorExpected;
      gone = isGone();
    }
    if (succeeded) {
      tenant.execute(() -> replacer.keepEventsFor(unit));
      tenant.postAfterOwnEvents(() -> replacer.rootEnded(unit));
      return;
    } else if (unit.isRoot()) {
      unit.cancelOwned();
      tenant.execute(() -> replacer.endedAlone(unit));
    }
    if (gone) {
      leaveIfGone();
    }
  }

  private void leaveIfGone() {
    if (registry.leaveIfGone(this)) {
      reports.flush();
    }
  }

  synchronized boolean isGone() {
    return rootRetired && !successorExpected && predecessor == null && descendants.size() == 0;
  }

  synchronized CounterTotals totals() {
    List<UnitInstance> live = live();
    return new CounterTotals(
        deliveries + live.stream().mapToLong(unit -> unit.deliveries).sum(),
        published + live.stream().mapToLong(unit -> unit.published).sum(),
        exceptions + live.stream().mapToLong(unit -> unit.exceptions).sum(),
        descendantsStarted,
        failures,
        0,
        tenant.cpuTime(),
        tenant.allocatedBytes(),
        0,
        live.isEmpty() ? 0 : memory.bytes());
  }

  /** The events that wait in the mailboxes of its pull units, or for a successor. */
  long waitingInMailboxes() {
    return mailboxes().mapToLong(Backlog::events).sum();
  }

  Stream<Backlog> mailboxes() {
    return Stream.concat(
        Stream.ofNullable(replacer.held()),
        live().stream()
            .flatMap(
                unit ->
                    unit instanceof PullInstance puller
                        ? Stream.of(puller.mailbox.backlog)
                        : Stream.empty()));
  }

  @Override
  public void movedTo(Worker worker) {
    live().forEach(unit -> unit.moveTo(worker));
  }

  @Override
  public boolean maySee(Label part) {
    return descendantsMaySee(part) || root.in().secrecy().containsAll(part.secrecy());
  }

  @Override
  public void limitReached(Limit limit, String effect) {
    root.limitReached(limit, effect);
  }

  @Override
  public void lost(long events, String why) {
    reports.lost(root.info(), events, why);
  }

  @Override
  public void sampled(long heapBytes, boolean leisure) {
    if (root.sandboxed || hasNamedDescendants()) {
      memory.consider(heapBytes, leisure);
    }
  }

  @Override
  public void checkMemory() {
    memory.check();
  }

  void failForMemory(String reason) {
    if (!failedForMemory) {
      failedForMemory = true;
      fail(Limit.KEPT_MIB, reason);
    }
  }

  boolean hasFailedForMemory() {
    return failedForMemory;
  }

  /** Stops every member before its worker takes another event. */
  void undeploy() {
    end(UnitInstance::stopFromOutside);
  }

  /**
   * Each such thread may use a core for good, so a family cannot go on making units that get stuck.
   */
  @Override
  public void threadGivenUp() {
    if (++threadsGivenUp == MAX_THREADS_GIVEN_UP) {
      fail(
          Limit.CALLBACK_CPU_TIME,
          MAX_THREADS_GIVEN_UP
              + " of this deployment's units have been stuck in one call. All of it fails.");
    }
  }

  @Override
  public void fail(Limit limit, String reason) {
    // A limit that ends the family is never held back by the rate of reports.
    reports.sendOnce(listener -> listener.onLimit(root.info(), limit, reason));
    Throwable cause = new LimitExceededException(reason);
    end(unit -> unit.fail(cause));
  }

  private void end(Consumer<UnitInstance> action) {
    tenant.post(
        () -> {
          synchronized (this) {
            ending = true;
            successorExpected = false;
          }
          replacer.abandon();
          leaveIfGone();
          worker().forEach(live(), action);
        });
  }

  synchronized List<UnitInstance> live() {
    List<UnitInstance> units = descendants.members();
    if (!rootRetired) {
      units.add(0, root);
    }
    return units;
  }
}
