package io.defcon.internal.runtime;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Gate;
import io.defcon.host.Port;
import io.defcon.host.PortUsage;
import io.defcon.host.Snapshot;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;
import io.defcon.internal.deploy.Deployments;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.driver.Drain;
import io.defcon.internal.driver.Driver;
import io.defcon.internal.entropy.Entropy;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.flow.TagState;
import io.defcon.internal.port.Ports;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.internal.unit.UnitCatalog;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Defcon}, whichever {@link Driver} runs it. */
class DefconRuntime implements Defcon, EventTransfer.Owner {
  /** What {@code onStop} and the threads get to end in, even when the drain used up its time. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Dispatcher dispatcher;
  private final Driver driver;
  private final Entropy tagEntropy;
  private final UnitCatalog catalog = new UnitCatalog();
  private final Deployments deployments;
  private final Ports ports;
  private final LastingTags lastingTags = new LastingTags();
  private final @Nullable ExitDrain atExit;
  private final CountDownLatch closed = new CountDownLatch(1);

  /** The thread that shuts down. It calls the listener, which may call close again. */
  private volatile @Nullable Thread closer;

  /** Held while something is opened, so that closing misses nothing. */
  private final Object lifecycle = new Object();

  DefconRuntime(Dispatcher dispatcher, Driver driver, Entropy entropy, boolean measured) {
    this.dispatcher = dispatcher;
    this.driver = driver;
    this.tagEntropy = entropy.fork();
    this.deployments = new Deployments(dispatcher, driver, catalog, entropy.fork(), measured);
    this.ports = new Ports(dispatcher, driver);
    FlightRecording.watch(this);
    this.atExit = dispatcher.clock().isVirtual() ? null : new ExitDrain(dispatcher, driver);
  }

  @Override
  public Tag createTag(String name) {
    TagState state = TagState.ofHost(name);
    return tagEntropy.forName(name).newTag(state);
  }

  @Override
  public Tag createTag(String name, UUID identity) {
    return lastingTags.get(name, requireNonNull(identity, "identity"));
  }

  @Override
  public UnitHandle deploy(String name, UnitSpec spec) {
    return add(name, spec, false, null);
  }

  @Override
  public UnitHandle deploy(String name, UnitSpec spec, Snapshot from) {
    return add(name, spec, false, requireNonNull(from, "from"));
  }

  @Override
  public UnitHandle deployTrusted(String name, UnitSpec spec) {
    return add(name, spec, true, null);
  }

  @Override
  public UnitHandle deployTrusted(String name, UnitSpec spec, Snapshot from) {
    return add(name, spec, true, requireNonNull(from, "from"));
  }

  private UnitHandle add(String name, UnitSpec spec, boolean trusted, @Nullable Snapshot from) {
    return deployments.deploy(requireNonNull(name, "name"), spec, trusted, from, this::whileOpen);
  }

  @Override
  public void offer(String name, Class<? extends Unit> type) {
    catalog.offer(requireNonNull(name, "name"), requireNonNull(type, "type"), null);
  }

  @Override
  public void offer(String name, Class<? extends Unit> type, Snapshot from) {
    catalog.offer(
        requireNonNull(name, "name"), requireNonNull(type, "type"), requireNonNull(from, "from"));
  }

  @Override
  public Subscription openGate(String name, Label request, Label reply, Gate gate) {
    return catalog.gates.open(name, request, reply, false, gate);
  }

  @Override
  public Subscription openStatelessGate(String name, Label request, Label reply, Gate gate) {
    return catalog.gates.open(name, request, reply, true, gate);
  }

  @Override
  public EventTransfer transfer() {
    return whileOpen(() -> new EventTransfer(dispatcher, driver, catalog.gates));
  }

  @Override
  public Port openPort(String name, Label label) {
    return whileOpen(
        () -> ports.open(requireNonNull(name, "name"), requireNonNull(label, "label")));
  }

  @Override
  public Subscription tap(Filter filter, Tap tap) {
    return tap(filter, SubscriptionOptions.defaults(), tap);
  }

  @Override
  public Subscription tap(Filter filter, SubscriptionOptions options, Tap tap) {
    return whileOpen(() -> ports.tap(filter, options, tap));
  }

  @Override
  public Subscription retain(Filter filter, String keyPart, Tag... endorsers) {
    Condition condition = API.condition(filter);
    requireNonNull(keyPart, "keyPart");
    Label endorsed = Label.endorsed(endorsers);
    return whileOpen(() -> dispatcher.retain(condition, keyPart, endorsed));
  }

  @Override
  public List<UnitHandle> deployments() {
    return deployments.handles();
  }

  @Override
  public UnitHandle.Counters counters() {
    long backlog =
        dispatcher.withSides().stream().mapToLong(worker -> worker.load.events()).max().orElse(0);
    return deployments.totals(
        backlog + deployments.waitingInMailboxes() + ports.waitingInMailboxes(),
        dispatcher.waitingBytes());
  }

  @Override
  public Map<String, PortUsage> portUsage() {
    return ports.usage();
  }

  @Override
  public String nameOf(Tag tag) {
    return TagState.nameOf(tag);
  }

  @Override
  public boolean awaitIdle(Duration timeout) {
    driver.checkOutside("awaitIdle");
    boolean idle = driver.await(driver::isIdle, timeout);
    if (dispatcher.notifier().withheld.getAndSet(false)) {
      flushReports();
    }
    return idle;
  }

  @Override
  public void close() {
    boolean first;
    synchronized (lifecycle) {
      first = !dispatcher.isClosing();
      if (first) {
        dispatcher.beginClosing();
      }
    }
    if (driver.isInside()) {
      if (first) {
        driver.runOutside(this::shutDown);
      }
    } else if (first) {
      shutDown();
    } else if (closer != Thread.currentThread()) {
      awaitClosed();
    }
  }

  private void awaitClosed() {
    try {
      closed.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** An interrupt from before the call must not cost events, so it is put aside until the end. */
  private void shutDown() {
    closer = Thread.currentThread();
    boolean interrupted = Thread.interrupted();
    try {
      boolean drained = dispatcher.urgency.during(new Drain(dispatcher, driver)::awaitIdle);
      if (!drained) {
        // The workers count what their subscriptions miss, so those must not have ended yet.
        interrupted |= dropAll();
      }
      deployments.undeployAll();
      drained = drained && new Drain(dispatcher, driver).awaitIdle();
      if (!drained) {
        interrupted |= dropAll();
      }
      dispatcher.beginDropping();
      driver.stop();
      if (!drained) {
        dispatcher.undelivered.dropMail();
        reportLeft(dispatcher.undelivered.count());
      }
      flushReports();
      ports.close();
      deployments.leaveJvms();
      dispatcher.endThreads(GRACE);
    } finally {
      FlightRecording.forget(this);
      if (atExit != null) {
        atExit.cancel();
      }
      closed.countDown();
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Lets the running callbacks end, and counts all else. Says whether it was interrupted. */
  private boolean dropAll() {
    dispatcher.beginDropping();
    boolean interrupted = false;
    boolean idle = false;
    for (long end = System.nanoTime() + GRACE.toNanos(); !idle && end - System.nanoTime() > 0; ) {
      interrupted |= Thread.interrupted();
      dispatcher.undelivered.dropMail();
      idle = driver.await(driver::isIdle, GRACE.dividedBy(100));
    }
    if (!idle) {
      dispatcher.undelivered.countAll();
    }
    return Thread.interrupted() || interrupted;
  }

  private void reportLeft(long events) {
    List<String> busy = deployments.names();
    dispatcher.reportLimit(
        Limit.DRAIN_TIME,
        "Closing was cut short, or made no more progress."
            + (busy.isEmpty() ? "" : " These did not stop: " + busy + "."));
    dispatcher.notifier().undelivered(events);
  }

  private void flushReports() {
    deployments.flushReports();
    ports.flushReports();
  }

  private <T> T whileOpen(Supplier<T> action) {
    synchronized (lifecycle) {
      if (dispatcher.isClosing()) {
        throw new IllegalStateException("The runtime is closed. Build another.");
      }
      return action.get();
    }
  }
}
