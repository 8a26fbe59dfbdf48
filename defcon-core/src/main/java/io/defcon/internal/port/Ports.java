package io.defcon.internal.port;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.host.Port;
import io.defcon.host.PortUsage;
import io.defcon.host.Tap;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Tenant;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.driver.Driver;
import io.defcon.internal.queue.Backlog;
import io.defcon.internal.queue.MemberList;
import io.defcon.internal.sandbox.CallbackSlot;
import io.defcon.internal.sandbox.UnitThread;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.Stream;

/** The ports and taps of one runtime, and the threads that run their handlers. Thread-safe. */
public final class Ports {
  final Dispatcher dispatcher;
  private final Driver driver;

  /** The taps are not among them. Guarded by this, as is the next. */
  private final Map<String, PortGroup> byName = new LinkedHashMap<>();

  private int groupsOpened;

  /** They stay on the worker that sees causes first. */
  private final PortGroup taps;

  /** Grows as needed, so that a handler that is stuck holds up no other. */
  private final ExecutorService handlers;

  private volatile boolean closed;

  /** Starts with none. */
  public Ports(Dispatcher dispatcher, Driver driver) {
    this.dispatcher = dispatcher;
    this.driver = driver;
    this.taps = new PortGroup(Tenant.ofHost(dispatcher.workers().get(0)));
    this.handlers = Executors.newCachedThreadPool(body -> dispatcher.newThread("port", body));
  }

  /** Opens a port. */
  public synchronized Port open(String name, Label label) {
    return new HostPort(
        new Endpoint(this, byName.computeIfAbsent(name, any -> newGroup()), name, label), driver);
  }

  private PortGroup newGroup() {
    List<Worker> workers = dispatcher.sharedWorkers();
    PortGroup group =
        new PortGroup(Tenant.ofHost(workers.get(Math.floorMod(groupsOpened++, workers.size()))));
    group.tenant.attach(group);
    return group;
  }

  synchronized void leave(Endpoint endpoint, MemberList<Endpoint>.Membership membership) {
    membership.leave();
    if (endpoint.group.endpoints.size() == 0
        && byName.remove(endpoint.role().name(), endpoint.group)) {
      endpoint.group.tenant.attach(null);
    }
  }

  private List<PortGroup> groups() {
    return Stream.concat(named().values().stream(), Stream.of(taps)).toList();
  }

  private Stream<Endpoint> endpoints() {
    return groups().stream().flatMap(group -> group.endpoints.members().stream());
  }

  /** Opens a tap. */
  public Subscription tap(Filter filter, SubscriptionOptions options, Tap tap) {
    Endpoint endpoint = new Endpoint(this, taps, "tap", Label.PUBLIC);
    try {
      return new TapReceiver(endpoint, filter, options, tap).open(endpoint.subscriptions);
    } catch (RuntimeException e) {
      endpoint.close();
      throw e;
    }
  }

  /** The account of each name, in the order opened. */
  public Map<String, PortUsage> usage() {
    Map<String, PortUsage> all = new LinkedHashMap<>();
    named().forEach((name, group) -> all.put(name, group.usage()));
    return Collections.unmodifiableMap(all);
  }

  private synchronized Map<String, PortGroup> named() {
    return new LinkedHashMap<>(byName);
  }

  /** The events that wait for handlers. */
  public long waitingInMailboxes() {
    return groups().stream().flatMap(PortGroup::mailboxes).mapToLong(Backlog::events).sum();
  }

  /** Tells the host how many reports were held back. */
  public void flushReports() {
    endpoints().forEach(endpoint -> endpoint.reports.flush());
  }

  /** Cancels every subscription, and lets the threads end. */
  public void close() {
    closed = true;
    endpoints().toList().forEach(Endpoint::close);
    handlers.shutdown();
  }

  /**
   * Runs a subscriber's signals as work of the runtime's, or on the caller once that has closed.
   */
  void runCounted(Tenant payer, Runnable drain) {
    if (dispatcher.clock().isVirtual() || closed) {
      drain.run();
      return;
    }
    Runnable counted =
        () -> {
          try {
            drain.run();
          } finally {
            dispatcher.activity().end();
          }
        };
    dispatcher.activity().begin();
    try {
      runHandlers(payer, counted);
    } catch (RejectedExecutionException e) {
      counted.run();
    }
  }

  void runHandlers(Tenant payer, Runnable drain) {
    handlers.execute(
        () -> {
          CallbackSlot slot = UnitThread.slot();
          slot.set(null, payer, 0);
          try {
            dispatcher.watchdog().watch(slot);
            drain.run();
          } finally {
            slot.set(null, null, 0);
          }
        });
  }
}
