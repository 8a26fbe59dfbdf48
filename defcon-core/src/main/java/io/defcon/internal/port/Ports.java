package io.defcon.internal.port;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.host.Port;
import io.defcon.host.Tap;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Driver;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.dispatch.Worker;
import io.defcon.internal.queue.Roster;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;

/** The ports and taps of one runtime, and the threads that run their handlers. Thread-safe. */
public final class Ports {
  private final Dispatcher dispatcher;
  private final Driver driver;
  private final Roster<Endpoint> endpoints = new Roster<>();
  private final AtomicInteger opened = new AtomicInteger();

  /** Grows as needed, so that a handler that is stuck holds up no other. */
  private final ExecutorService handlers;

  private volatile boolean closed;

  /** Starts with none. */
  public Ports(Dispatcher dispatcher, Driver driver) {
    this.dispatcher = dispatcher;
    this.driver = driver;
    this.handlers = Executors.newCachedThreadPool(body -> dispatcher.newThread("port", body));
  }

  /** Opens a port. */
  public Port open(String name, Label label) {
    List<Worker> workers = dispatcher.sharedWorkers();
    Worker worker = workers.get(Math.floorMod(opened.getAndIncrement(), workers.size()));
    return new HostPort(new Endpoint(this, worker, name, label, endpoints), driver);
  }

  /** Opens a tap, on the worker that sees causes first. */
  public Subscription tap(Filter filter, SubscriptionOptions options, Tap tap) {
    Endpoint endpoint =
        new Endpoint(this, dispatcher.workers().get(0), "tap", Label.PUBLIC, endpoints);
    try {
      return new TapReceiver(endpoint, filter, options, tap).open(endpoint.subscriptions);
    } catch (RuntimeException e) {
      endpoint.close();
      throw e;
    }
  }

  /** The events that wait for handlers. */
  public long waitingInMailboxes() {
    return endpoints.members().stream()
        .flatMap(endpoint -> endpoint.subscriptions.members().stream())
        .mapToLong(Receiver::waiting)
        .sum();
  }

  /** Tells the host how many reports were held back. */
  public void flushReports() {
    endpoints.members().forEach(endpoint -> endpoint.reports.flush());
  }

  /** Cancels every subscription, and lets the threads end. */
  public void close() {
    closed = true;
    endpoints.members().forEach(Endpoint::close);
    handlers.shutdown();
  }

  /**
   * Runs a subscriber's signals as work of the runtime's, or on the caller once that has closed.
   */
  void runCounted(Runnable drain) {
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
      handlers.execute(counted);
    } catch (RejectedExecutionException e) {
      counted.run();
    }
  }

  void runHandlers(Runnable drain) {
    handlers.execute(drain);
  }
}
