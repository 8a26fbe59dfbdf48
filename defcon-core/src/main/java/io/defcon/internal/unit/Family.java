package io.defcon.internal.unit;

import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Feeder;
import io.defcon.internal.dispatch.Role;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.flow.Quota;
import io.defcon.internal.report.Reports;
import io.defcon.internal.ring.Roster;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A deployment with all its descendants. They share a worker and their limits. Thread-safe. */
final class Family {
  /** The counters of units, added up. */
  record Totals(long deliveries, long published, long exceptions, long descendantsStarted)
      implements UnitHandle.Counters {
    Totals plus(Cell cell) {
      return new Totals(
          deliveries + cell.deliveries,
          published + cell.published,
          exceptions + cell.exceptions,
          descendantsStarted);
    }
  }

  private static final int MAX_THREADS_GIVEN_UP = 4;

  private final String name;
  private final Worker worker;
  private final Catalog catalog;
  private final Quota quota;
  private final Reports reports;
  private final Feeder feeder;
  private final Cell root;
  private final Roster<Cell> descendants = new Roster<>();
  private final Map<String, Role> roles = new ConcurrentHashMap<>();
  private final Roster<Family>.Seat seat;

  /** Used on the worker. */
  private int threadsGivenUp;

  // Guarded by this.
  private Totals retired = new Totals(0, 0, 0, 0);
  private long descendantsStarted;
  private int pullThreads;
  private boolean rootRetired;
  private boolean ending;

  Family(
      String name,
      Blueprint blueprint,
      Worker worker,
      Catalog catalog,
      Entropy entropy,
      Roster<Family> all) {
    Dispatcher dispatcher = worker.dispatcher();
    Limits own = blueprint.spec().limits;
    this.name = name;
    this.worker = worker;
    this.catalog = catalog;
    this.quota =
        own == null ? dispatcher.quota() : new Quota(own.orElse(dispatcher.quota().limits()));
    this.reports = dispatcher.newReports(name, quota);
    this.feeder =
        new Feeder(blueprint.spec().essential, reason -> fail(Limit.HARD_BACKLOG, reason));
    Labels labels =
        Labels.deployed(blueprint.input(), blueprint.output(), blueprint.spec().declassified);
    this.root = blueprint.newCell(this, new Role(name, feeder), labels, entropy);
    this.seat = all.add(this);
  }

  String name() {
    return name;
  }

  Worker worker() {
    return worker;
  }

  Catalog catalog() {
    return catalog;
  }

  Quota quota() {
    return quota;
  }

  Reports reports() {
    return reports;
  }

  Cell root() {
    return root;
  }

  List<Cell> descendants() {
    return descendants.members();
  }

  Role roleOf(Blueprint blueprint) {
    return roles.computeIfAbsent(
        blueprint.type().getName(),
        type -> new Role(name + "/" + type.substring(type.lastIndexOf('.') + 1), feeder));
  }

  /** Counts a new descendant in, or says that it must not start. Its parent is never told. */
  boolean admit(Cell cell) {
    boolean pulls = cell instanceof PullCell;
    Limit reached;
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
        cell.seat = descendants.add(cell);
        return true;
      }
    }
    cell.limitReached(reached, "It was not started: the limit is " + quota.count(reached) + ".");
    return false;
  }

  synchronized void pullThreadEnded(Cell cell) {
    pullThreads -= cell == root ? 0 : 1;
  }

  void retire(Cell cell) {
    synchronized (this) {
      retired = retired.plus(cell);
      rootRetired |= cell == root;
      if (cell.seat != null) {
        cell.seat.leave();
      }
      if (!isGone()) {
        return;
      }
    }
    reports.flush();
    feeder.detach();
    seat.leave();
  }

  /** The deployed unit's own failure is never held back by the rate of reports. */
  void reportFailure(Cell cell, Throwable cause) {
    UnitInfo info = cell.info();
    if (cell == root) {
      reports.sendOnce(listener -> listener.onFailure(info, cause));
    } else {
      reports.send(info, "failure", listener -> listener.onFailure(info, cause));
    }
  }

  synchronized boolean isGone() {
    return rootRetired && descendants.size() == 0;
  }

  synchronized Totals totals() {
    Totals sum =
        new Totals(retired.deliveries, retired.published, retired.exceptions, descendantsStarted);
    for (Cell cell : live()) {
      sum = sum.plus(cell);
    }
    return sum;
  }

  /** The events that wait in the mailboxes of its pull units. */
  long waitingInMailboxes() {
    return live().stream()
        .mapToLong(cell -> cell instanceof PullCell puller ? puller.mailbox.size() : 0)
        .sum();
  }

  /** Stops every member before its worker takes another event. */
  void undeploy() {
    end(Cell::stopFromOutside);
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

  private void fail(Limit limit, String reason) {
    UnitInfo info = root.info();
    reports.sendOnce(listener -> listener.onLimit(info, limit, reason));
    Throwable cause = new LimitExceededException(reason);
    end(cell -> cell.fail(cause));
  }

  private void end(Consumer<Cell> action) {
    worker.post(
        () -> {
          synchronized (this) {
            ending = true;
          }
          worker.forEach(live(), action);
        });
  }

  private synchronized List<Cell> live() {
    List<Cell> cells = descendants.members();
    if (!rootRetired) {
      cells.add(0, root);
    }
    return cells;
  }
}
