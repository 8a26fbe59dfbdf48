package io.defcon.internal.unit;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.Roster;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A deployment with all its descendants. They share a worker and their limits. Thread-safe. */
final class Family implements Tenant.Members {
  private static final int MAX_THREADS_GIVEN_UP = 4;
  private static final int MAX_TAGS_NOTED = 64;

  private final String name;

  private final Catalog catalog;
  private final Quota quota;
  private final Registry registry;

  final long number;
  final FamilyReports reports;
  final Worker home;
  final Tenant tenant;
  final KeptMemory memory;
  final Placement placement;
  final Succession succession;
  final Deployment handle;
  private volatile UnitInstance root;

  /** The version that the root is to replace, until its start has ended. Guarded by this. */
  private @Nullable UnitInstance predecessor;

  private volatile boolean failedForMemory;

  /** All the secrecy that its descendants have had. Null if that could be any. */
  private volatile @Nullable Label descendantsRead = Label.PUBLIC;

  private final Roster<UnitInstance> descendants = new Roster<>();
  private final Map<String, Role> roles = new ConcurrentHashMap<>();

  /** What the registry has of its totals. Guarded by the registry. */
  Totals counted = Totals.NONE;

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

  Family(
      String name,
      Blueprint blueprint,
      Worker worker,
      Entropy entropy,
      Deployments all,
      boolean trusted) {
    Dispatcher dispatcher = worker.dispatcher();
    Limits own = blueprint.spec().limits;
    this.name = name;
    this.home = worker;
    this.placement = Placement.of(blueprint);
    this.catalog = all.catalog;
    this.registry = all.registry;
    this.number = registry.nextNumber();

    this.quota =
        own == null ? dispatcher.quota() : new Quota(own.orElse(dispatcher.quota().limits()));
    this.reports = new FamilyReports(dispatcher.newReports(name, quota), dispatcher.notifier());
    this.tenant = Tenant.ofUnits(worker, quota, blueprint.spec().essential, all.measured);
    this.memory = new KeptMemory(this, all.lastRoutineWeighing);
    Labels labels = blueprint.deployedLabels();
    this.root = blueprint.newInstance(this, new Role(name, tenant), labels, entropy);
    this.succession = new Succession(this, blueprint);
    this.handle = new Deployment(this, all.driver, trusted);
    root.endow(blueprint.spec().grants);
    registry.join(this);
    tenant.attach(this);
  }

  String name() {
    return name;
  }

  /** Where it runs now. */
  Worker worker() {
    return tenant.worker();
  }

  Catalog catalog() {
    return catalog;
  }

  Quota quota() {
    return quota;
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

  Role roleOf(Blueprint blueprint) {
    return roles.computeIfAbsent(
        blueprint.type().getName(),
        type -> new Role(name + "/" + type.substring(type.lastIndexOf('.') + 1), tenant));
  }

  /** Counts a new descendant in, or says that it must not start. Its parent is never told. */
  boolean admit(UnitInstance unit, Blueprint blueprint) {
    String misfit = blueprint.misfit(unit.labels(), null);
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
        unit.seat = descendants.add(unit);
        noteReader(unit.in());
      }
    }
    if (reached == null) {
      unit.endow(blueprint.spec().grants);
      return true;
    }
    unit.limitReached(reached, "It was not started: the limit is " + quota.count(reached) + ".");
    return false;
  }

  synchronized void pullThreadEnded(UnitInstance unit) {
    pullThreads -= unit.isRoot() ? 0 : 1;
  }

  void retire(UnitInstance unit) {
    boolean succeeded;
    boolean gone;
    synchronized (this) {
      deliveries += unit.deliveries;
      published += unit.published;
      exceptions += unit.exceptions;
      failures += unit.failure() == null ? 0 : 1;
      if (unit.seat != null) {
        unit.seat.leave();
      } else if (unit == root) {
        rootRetired = true;
        successorExpected |=
            !ending && predecessor == null && unit.failure() != null && succession.restarts();
      }
      succeeded = unit == root && successorExpected;
      gone = isGone();
    }
    if (succeeded) {
      tenant.execute(() -> succession.keepEventsFor(unit));
      tenant.postAfterOwnEvents(() -> succession.rootEnded(unit));
      return;
    } else if (unit.isRoot()) {
      unit.cancelHoldings();
      tenant.execute(() -> succession.endedAlone(unit));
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

  synchronized Totals totals() {
    List<UnitInstance> live = live();
    return new Totals(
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
        Stream.ofNullable(succession.held()),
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
    Label others = descendantsRead;
    return others == null
        || root.in().secrecy().containsAll(part.secrecy())
        || others.secrecy().containsAll(part.secrecy());
  }

  /** Notes a descendant's input label, or with null that one may come to have any. */
  synchronized void noteReader(@Nullable Label in) {
    Label known = descendantsRead;
    if (known != null && (in == null || !known.secrecy().containsAll(in.secrecy()))) {
      descendantsRead =
          in == null || known.secrecy().size() + in.secrecy().size() > MAX_TAGS_NOTED
              ? null
              : known.join(in);
    }
  }

  @Override
  public void limitReached(Limit limit, String effect) {
    reports.limitReached(root, limit, effect);
  }

  @Override
  public void lost(long events, String why) {
    reports.lost(root, events, why);
  }

  @Override
  public void sampled(long heapBytes, boolean leisure) {
    if (root.sandboxed || !roles.isEmpty()) {
      memory.consider(heapBytes, leisure);
    }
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
  void threadGivenUp() {
    if (++threadsGivenUp == MAX_THREADS_GIVEN_UP) {
      fail(
          Limit.CALLBACK_CPU_TIME,
          MAX_THREADS_GIVEN_UP
              + " of this deployment's units have been stuck in one call. All of it fails.");
    }
  }

  @Override
  public void fail(Limit limit, String reason) {
    reports.limitEnds(root, limit, reason);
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
          succession.abandon();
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
