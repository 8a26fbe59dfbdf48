package io.defcon.cli.run;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Part;
import io.defcon.SubscriptionOptions;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.file.NodeEntry;
import io.defcon.cli.lines.EventReader;
import io.defcon.cli.lines.EventWriter;
import io.defcon.cli.plan.JvmPlan;
import io.defcon.cli.plan.Planner;
import io.defcon.cli.run.ports.LineOutput;
import io.defcon.cli.run.ports.PortInput;
import io.defcon.cli.run.status.HeapRescue;
import io.defcon.cli.run.status.RunListener;
import io.defcon.cli.run.status.RunShutdown;
import io.defcon.cli.setup.DeclaredTags;
import io.defcon.cli.setup.LoadedJars;
import io.defcon.cli.setup.UnitDeployer;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.gateway.Gateway;
import io.defcon.host.Defcon;
import io.defcon.host.Explanation;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.internal.transfer.EventTransfer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One run of a deployment, from loading its jars to the last line written. */
public final class DeploymentRun {
  private static final Duration POLL = Duration.ofMillis(100);

  private final DeploymentSpec deployment;
  private final CommandConsole console;
  private final JvmPlan plan;
  private final RunListener listener;
  private final RunShutdown shutdown;
  private final Map<Optional<Path>, LineOutput> outputs = new LinkedHashMap<>();

  /** The ports' outputs that can still be written. */
  private final Set<LineOutput> working = ConcurrentHashMap.newKeySet();

  private final HeapRescue rescue;
  private final Map<String, UnitHandle> units = new LinkedHashMap<>();
  private final Map<String, Port> ports = new HashMap<>();
  private final Map<String, AtomicLong> matched = new LinkedHashMap<>();
  private final List<PortInput> inputs = new ArrayList<>();
  private volatile BooleanSupplier workersBehind = () -> false;

  /** Set before any input is read. */
  private @Nullable LineOutput auditTrail;

  /** Opens nothing yet. Call it on the thread that is to {@link #execute} it. */
  public DeploymentRun(DeploymentSpec deployment, CommandConsole console) {
    this.deployment = deployment;
    this.console = console;
    this.plan = new Planner(deployment).plan();
    this.shutdown = new RunShutdown(console, deployment.settings().limits().time(Limit.DRAIN_TIME));
    this.rescue = new HeapRescue(console, shutdown);
    this.listener = new RunListener(console, plan, rescue);
  }

  /** Stops reading, so that the run delivers what it has accepted, and ends. Any thread. */
  public void drain() {
    shutdown.demand();
    console.message(
        "stopping", "defcon", "delivering what was accepted; a second signal cuts that short");
  }

  /** After {@link #drain}, drops what is left, and counts it. Any thread. */
  public void cutShort() {
    shutdown.cutShort();
  }

  /**
   * Runs until it is stopped or, without {@code keepRunning}, until the inputs have ended and all
   * is delivered. It says of each event whether the {@code explained} units and ports get it.
   *
   * @return the exit code
   */
  public int execute(boolean keepRunning, List<String> explained) throws InterruptedException {
    try {
      openAndServe(keepRunning, explained);
      RunTotals.print(console, inputs, units.values(), matched, listener.lost());
    } finally {
      shutdown.over();
    }
    return listener.exitCode();
  }

  private void openAndServe(boolean keepRunning, List<String> explained)
      throws InterruptedException {
    for (DeploymentSpec.PortEntry port : deployment.ports()) {
      if (port.read() != null) {
        inputs.add(new PortInput(port.name(), port.read(), console.stdin, listener, shutdown));
      }
    }
    GatewayStarter gatewayStarter =
        deployment.gateway() == null ? null : new GatewayStarter(deployment.gateway());
    LoadedJars jars = new LoadedJars(deployment, console);
    UnitDeployer deployer = new UnitDeployer(deployment, plan, jars);
    Map<String, UUID> identities = StateFile.identities(deployment.state(), deployment.tags());
    try (Defcon defcon = build();
        Snapshots snapshots = new Snapshots()) {
      rescue.standBy(defcon);
      workersBehind = EventTransfer.of(defcon).keepBacklogsShort();
      DeclaredTags tags = deployer.prepare(defcon, identities);
      EventWriter writer = new EventWriter(tags.byName);
      deployment.ports().forEach(port -> open(defcon, port, tags.label(port.label()), writer));
      NodeEntry node = deployment.node();
      try (RunningNode runningNode =
          node == null
              ? null
              : new RunningNode(
                  node, defcon, tags, jars.sandbox, outputs.values(), console, listener)) {
        if (deploy(defcon, deployer, tags)) {
          for (DeploymentSpec.UnitEntry unit : deployment.units()) {
            if (unit.snapshotEvery() != null) {
              snapshots.begin(requireNonNull(units.get(unit.name())), unit.snapshotEvery());
            }
          }
          explained.forEach(name -> explain(defcon, name));
          serve(defcon, tags, runningNode, gatewayStarter, keepRunning);
        }
      }
    } finally {
      shutdown.stop();
      long now = System.nanoTime();
      outputs.values().forEach(LineOutput::end);
      outputs.values().forEach(output -> output.finish(now));
      rescue.standDown();
    }
  }

  /** The gateway closes first, so that the node still exports what it accepted. */
  private void serve(
      Defcon defcon,
      DeclaredTags tags,
      @Nullable RunningNode runningNode,
      @Nullable GatewayStarter gatewayStarter,
      boolean keepRunning)
      throws InterruptedException {
    try (Gateway gateway =
        gatewayStarter == null
            ? null
            : gatewayStarter.open(defcon, tags, console, this::isBehind)) {
      if (runningNode != null) {
        runningNode.start();
      }
      console.message(
          "running",
          "defcon",
          "units " + units.size() + ", ports " + ports.size() + "; Ctrl-C drains and ends");
      feed(
          defcon,
          runningNode,
          new EventReader(tags.byName),
          keepRunning || inputs.isEmpty() || gateway != null);
      shutdown.awaitStop();
      inputs.forEach(PortInput::finish);
    }
  }

  /** Then a pipe can wait for its receivers as a file does, since that holds up no rival. */
  private boolean hasOneWay() {
    return units.size() <= 1
        && matched.size() <= 1
        && deployment.gateway() == null
        && deployment.node() == null;
  }

  /** Whether every input must wait. */
  private boolean isBehind() {
    return workersBehind.getAsBoolean() || (auditTrail != null && auditTrail.isBehind());
  }

  private Defcon build() {
    DeploymentSpec.Settings settings = deployment.settings();
    Defcon.Builder builder =
        Defcon.builder().workers(settings.workers()).limits(settings.limits()).listener(listener);
    AtomicReference<@Nullable Defcon> built = new AtomicReference<>();
    if (settings.audit() != null) {
      LineOutput trail = output(settings.audit(), true);
      trail.keepWhole();
      auditTrail = trail;
      builder.auditor(
          entry -> trail.add(() -> AuditTrail.line(entry, requireNonNull(built.get()))));
    }
    Defcon defcon = builder.build();
    built.set(defcon);
    return defcon;
  }

  private LineOutput output(DeploymentSpec.Endpoint endpoint, boolean secret) {
    return outputs.computeIfAbsent(
        Optional.ofNullable(endpoint.path()),
        path ->
            new LineOutput(
                endpoint,
                secret,
                console.stdout,
                deployment.settings().limits().count(Limit.HARD_BACKLOG),
                listener,
                shutdown,
                this::outputBroke));
  }

  /** One tenant's reader does not end the run for the others. */
  private void outputBroke(LineOutput output) {
    working.remove(output);
    if (output.isTrail()
        || (working.isEmpty() && deployment.gateway() == null && deployment.node() == null)) {
      shutdown.stop();
    }
  }

  private void open(
      Defcon defcon, DeploymentSpec.PortEntry entry, Label label, EventWriter writer) {
    Port port = defcon.openPort(entry.name(), label);
    ports.put(entry.name(), port);
    if (entry.write() != null) {
      LineOutput output = output(entry.write(), !label.secrecy().isEmpty());
      output.connect(defcon, port, deployment.settings().limits().count(Limit.MAILBOX));
      working.add(output);
      AtomicLong count = matched.computeIfAbsent(entry.name(), name -> new AtomicLong());

      port.subscribe(
          entry.filter(),
          entry.options(),
          event -> {
            Map<String, List<Part>> parts = EventWriter.parts(event);
            count.incrementAndGet();
            output.add(event, () -> writer.write(parts));
          });
    }
  }

  /** No input is read unless every unit has started, so none is used up in vain. */
  private boolean deploy(Defcon defcon, UnitDeployer deployer, DeclaredTags tags) {
    Optional<DeploymentSpec.UnitEntry> failed = deployer.deploy(defcon, tags, units);
    failed.ifPresent(
        unit ->
            listener.fail(
                unit.code()
                    .location()
                    .error(
                        "the unit "
                            + Phrases.quote(unit.name())
                            + " did not start, so no input was read")));
    return failed.isEmpty();
  }

  private void explain(Defcon defcon, String name) {
    UnitHandle unit = units.get(name);
    defcon.tap(
        Filter.any(),
        SubscriptionOptions.defaults().inline(),
        event -> {
          Explanation why =
              unit != null ? unit.explain(event) : requireNonNull(ports.get(name)).explain(event);
          RunTotals.explain(console, name, event, why);
        });
  }

  /**
   * In the file's order: each input waits for the plain files above it, and for what they cause.
   */
  private void feed(
      Defcon defcon, @Nullable RunningNode runningNode, EventReader events, boolean keepRunning) {
    EventTransfer transfer = EventTransfer.of(defcon);
    daemon(
            () -> {
              List<CompletableFuture<Void>> open = new ArrayList<>();
              for (PortInput input : inputs) {
                Port port = requireNonNull(ports.get(input.name));
                if (!input.isLive() || hasOneWay()) {
                  EventTransfer.makePatient(port);
                }
                Runnable reading = () -> input.feed(port, events, this::isBehind, keepRunning);
                if (input.isPlainFile()) {
                  reading.run();
                  transfer.drain();
                } else {
                  open.add(daemon(reading));
                }
              }
              open.forEach(CompletableFuture::join);
              while (!keepRunning && !shutdown.isStopped()) {
                if (defcon.awaitIdle(POLL) && (runningNode == null || runningNode.isDone(POLL))) {
                  shutdown.stop();
                }
                LockSupport.parkNanos(shutdown.isStopped() ? 0 : POLL.toNanos() / 10);
              }
            })
        .getNow(null);
  }

  /** Opening a pipe cannot be interrupted, so its thread must not keep the process alive. */
  private CompletableFuture<Void> daemon(Runnable work) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (RuntimeException | Error e) {
                if (!shutdown.isStopped()) {
                  listener.fail(
                      Location.of("defcon")
                          .error("reading the inputs failed, so the run ends: " + e));
                  shutdown.stop();
                }
              } finally {
                done.complete(null);
              }
            },
            "defcon-input");
    thread.setDaemon(true);
    thread.start();
    return done;
  }
}
