package io.defcon.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import cases.Callbacks;
import cases.Flows;
import cases.Hogs;
import hosts.Unshared;
import io.defcon.ChildJvmEndedException;
import io.defcon.Event;
import io.defcon.FailurePolicy;
import io.defcon.FreezableList;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitHandle.State;
import java.io.BufferedReader;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever befalls a child JVM fails its own units and no others. */
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class ChildFaultTest extends HostTest {
  private static final FailurePolicy RESTART =
      FailurePolicy.restart(Duration.ofMillis(10), Duration.ofSeconds(1));

  private ChildJvm jvm = ChildJvm.builder("small").heapMib(32).patience(PATIENCE).build();

  @Override
  int workers() {
    return 1;
  }

  private UnitHandle deploy(UnitSpec spec) {
    UnitHandle unit = defcon.deploy("unit", jvm.place(spec));
    settle();
    return unit;
  }

  private static UnitSpec hog(String of) {
    return Level.WOVEN.spec(Hogs.Hog.class).config("of", of);
  }

  private ProcessHandle process() {
    return jvm.process().orElseThrow();
  }

  private static void signal(String name, ProcessHandle process) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start().waitFor())
        .isZero();
  }

  @Test
  void aChildThatIsKilledUnderLoadIsRestartedAndOthersLoseNothing() {
    UnitSpec counting = Level.WOVEN.spec(Callbacks.Counting.class);
    defcon.deploy("woven", counting);
    Level.PROCESS.deploy(defcon, "in another child", counting);
    UnitHandle victim =
        deploy(
            Level.WOVEN
                .spec(Callbacks.Relay.class)
                .config("from", "x")
                .config("to", "y")
                .config("times", 0)
                .onFailure(RESTART));
    UnitHandle waiting = deploy(Level.WOVEN.spec(Callbacks.Stubborn.class));
    long sent = 0;
    for (int kills = 0; kills < 3; kills++) {
      ProcessHandle before = process();
      for (int i = 0; i < 4_000; i++) {
        port.publish(port.createEvent().addPart("type", "x").addPart("n", sent++));
        if (i == 3_000) {
          before.destroyForcibly();
        }
      }
      await(
          () ->
              jvm.process().filter(now -> !now.equals(before)).isPresent()
                  && victim.state() == State.RUNNING);
    }
    send("x");

    assertThat(victim.counters().deliveries())
        .as("it is given each event once")
        .isEqualTo(sent + 1);
    assertThat(waiting.state()).isEqualTo(State.FAILED);
    assertThat(takeThrown())
        .hasSize(4)
        .allSatisfy(
            cause ->
                assertThat(cause)
                    .isInstanceOf(ChildJvmEndedException.class)
                    .hasMessage("The child JVM 'small' ended with status 137."));
    defcon.close();
    assertThat(seen).containsExactly(Map.of("x", sent), Map.of("x", sent));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theOldVersionGoesOnWhetherOrNotTheChildSurvivesTheNewStart(boolean dies) {
    UnitHandle unit = deploy(Level.WOVEN.spec(Callbacks.Counting.class));
    UnitSpec next = Level.WOVEN.spec(dies ? Hogs.Glutton.class : Callbacks.Stillborn.class);
    send(event -> event.addPart("type", "before").addPart("n", 0));

    assertThatThrownBy(() -> unit.replace(next)).hasMessageContaining("the old one goes on");

    send(event -> event.addPart("type", "after").addPart("n", 0));
    assertThat(unit.state()).isEqualTo(State.RUNNING);
    assertThat(takeThrown()).isNotEmpty();
    defcon.close();
    assertThat(seen)
        .last()
        .isEqualTo(dies ? Map.of("after", 1L) : Map.of("before", 1L, "after", 1L));
  }

  @Test
  void aChildThatHangsHoldsUpOnlyItsOwnInputAndIsCutOffIfOthersNeedThat() throws Exception {
    restart(
        Limits.defaults()
            .with(Limit.MAILBOX, 100)
            .with(Limit.SOFT_BACKLOG, 100)
            .with(Limit.LAG_TIME, Duration.ofMillis(100)));
    UnitHandle slow =
        deploy(
            Level.WOVEN
                .spec(Callbacks.Relay.class)
                .config("from", "x")
                .config("to", "y")
                .config("times", 0));
    List<Event> others = watch(Label.PUBLIC, "n >= 0");
    Port unrelated = defcon.openPort("unrelated", Label.PUBLIC);
    ProcessHandle child = process();
    signal("STOP", child);
    int sent = 0;
    try {
      port.publish(port.createEvent().addPart("type", "x").addPart("n", sent++));
      for (int i = 0; i < 5_000; i++) {
        unrelated.publish(unrelated.createEvent().addPart("type", "z").addPart("n", sent++));
      }
      assertThat(limits).doesNotContain(Limit.LAG_TIME);

      while (!limits.contains(Limit.LAG_TIME)) {
        sent += port.tryPublish(port.createEvent().addPart("type", "x").addPart("n", sent)) ? 1 : 0;
        LockSupport.parkNanos(500_000);
      }
    } finally {
      signal("CONT", child);
    }

    assertThat(takeThrown()).singleElement().asString().contains("held up others");
    assertThat(slow.state()).isEqualTo(State.FAILED);
    assertThat(others).hasSize(sent);
  }

  @Test
  void aUnitIsRestartedFromItsLastSnapshot() {
    UnitHandle unit = deploy(Level.WOVEN.spec(Flows.Tally.class).onFailure(RESTART));
    feed("x", 2);
    unit.snapshot();
    process().destroyForcibly();
    await(() -> !thrown.isEmpty() && unit.state() == State.RUNNING);
    send("x");
    assertThat(seen).containsExactly(1L, 2L, 3L);
    assertThat(takeThrown()).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({
    "heap,ran out of memory",
    "drafts,keep more events",
    "events,keep more events",
    "clones,keep more events",
    "tags,keep more events"
  })
  void aChildThatOutgrowsItsHeapFailsAllItsUnits(String of, String reason) {
    UnitHandle bystander = defcon.deploy("bystander", hog("nothing"));
    List<UnitHandle> units = List.of(deploy(hog(of)), deploy(hog("nothing")));
    for (int i = 0; i < 200 && thrown.isEmpty(); i++) {
      send(e -> e.addPart("type", "hog").addPart("large", "x".repeat(1 << 20)));
    }
    await(() -> thrown.size() == 2);
    assertThat(units)
        .allSatisfy(
            unit ->
                assertThat(unit.failure().orElseThrow())
                    .isInstanceOf(LimitExceededException.class)
                    .hasCauseInstanceOf(ChildJvmEndedException.class)
                    .hasMessageContainingAll(reason, "32 MiB"));
    assertThat(takeThrown()).hasSize(2);
    assertThat(bystander.state()).isEqualTo(State.RUNNING);
  }

  private static Object doubled(int levels) {
    Object below = levels == 0 ? "leaf" : doubled(levels - 1);
    return new FreezableList<>(List.of(below, below));
  }

  @ParameterizedTest
  @ValueSource(strings = {"events", "clones"})
  void whatKeptEventsShareIsChargedOnce(String of) {
    UnitHandle unit = deploy(hog(of));
    String table = "x".repeat(8 << 20);
    for (int i = 0; i < 100; i++) {
      send(e -> e.addPart("type", "hog").addPart("table", table).addPart("decoy", doubled(17)));
    }
    assertThat(unit.counters().deliveries()).isEqualTo(100);
    assertThat(unit.state()).isEqualTo(State.RUNNING);
  }

  @Test
  void aValueThatIsSlowToRebuildFailsOnlyTheUnitThatReadsIt() {
    UnitHandle reader =
        deploy(
            hog("read")
                .limits(Limits.defaults().with(Limit.CALLBACK_CPU_TIME, Duration.ofMillis(200))));
    UnitHandle neighbour = deploy(hog("nothing"));
    // In a child these all have one hash code.
    Set<Unshared> colliding =
        IntStream.range(0, 30_000).mapToObj(i -> new Unshared("" + i)).collect(Collectors.toSet());
    send(e -> e.addPart("type", "hog").addPart("large", colliding));

    assertThat(takeThrown()).containsExactly(reader.failure().orElseThrow());
    assertThat(process().onExit()).failsWithin(Duration.ofSeconds(1));
    assertThat(neighbour.state()).isEqualTo(State.RUNNING);
  }

  @Test
  void whatAUnitDropsIsFreedInTheParentToo() {
    UnitHandle unit = deploy(hog("garbage"));
    feed("hog", 20); // What a new child is sent first may grow old, and wait for a full collection.

    String first = "x".repeat(1 << 20);
    WeakReference<String> hidden = new WeakReference<>(first);
    port.publish(port.createEvent().addPart("type", "hog").addSecretPart("hidden", first, red));
    first = null;
    feed("hog", 300);
    assertThat(unit.state()).isEqualTo(State.RUNNING);
    await(
        () -> {
          System.gc();
          return hidden.refersTo(null);
        });
  }

  @Test
  void aChildThatHangsIsKilled() throws Exception {
    jvm = ChildJvm.builder("hung").patience(Duration.ofSeconds(2)).build();
    UnitHandle unit =
        deploy(
            hog("nothing")
                .limits(Limits.defaults().with(Limit.CALLBACK_CPU_TIME, Duration.ofSeconds(1))));
    defcon.deploy("bystander", Level.WOVEN.spec(Callbacks.Counting.class));
    ProcessHandle process = process();
    signal("STOP", process);
    feed("hog", 3);
    assertThat(takeThrown()).containsExactly(unit.failure().orElseThrow());
    assertThat(unit.failure().orElseThrow()).hasMessageContaining("did not answer in time");
    await(() -> !process.isAlive());
    defcon.close();
    assertThat(seen).containsExactly(Map.of("hog", 3L));
  }

  @ParameterizedTest
  @CsvSource({"time,CALLBACK_CPU_TIME", "stack,CALLBACK_FRAMES"})
  void aUnitThatPassesALimitFailsAlone(String of, Limit limit) {
    UnitHandle greedy =
        deploy(
            hog(of)
                .limits(Limits.defaults().with(Limit.CALLBACK_CPU_TIME, Duration.ofMillis(500))));
    UnitHandle neighbour = deploy(hog("nothing"));
    feed("hog", 2);
    assertThat(takeThrown()).containsExactly(greedy.failure().orElseThrow());
    assertThat(limits).containsExactly(limit);
    assertThat(neighbour.counters().deliveries()).isEqualTo(2);
    assertThat(neighbour.state()).isEqualTo(State.RUNNING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"wire", "large"})
  void aValueTooLargeToPassIsRefusedAndTheUnitGoesOn(String of) {
    restart(Limits.defaults().with(Limit.VALUE_MIB, 64));
    UnitHandle unit = deploy(hog(of));
    send(e -> e.addPart("type", "hog").addPart("large", "x".repeat(40 << 20)));
    assertThat(seen).containsExactly(LimitExceededException.class.getName());
    assertThat(unit.state()).isEqualTo(State.RUNNING);
  }

  @Test
  void aChildOutlastsCtrlCAndEndsWithItsLastDeployment() throws Exception {
    UnitHandle first = deploy(hog("nothing"));
    UnitHandle second = deploy(Level.WOVEN.spec(Flows.Tally.class));
    ProcessHandle process = process();
    Path folder = Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
        .isEqualTo("rwx------");
    signal("INT", process);
    first.undeploy();
    send("x");
    assertThat(seen).containsExactly(1L);
    second.undeploy();
    await(() -> !process.isAlive() && !Files.exists(folder));
    assertThat(jvm.process()).isEmpty();
  }

  /** A host that prints its child's process id, and waits to be killed. */
  public static void main(String[] arguments) throws InterruptedException {
    ChildJvm jvm = ChildJvm.builder("orphan").build();
    Defcon defcon = Defcon.builder().build();
    defcon
        .deploy(
            "hog",
            jvm.place(
                hog("time")
                    .limits(Limits.defaults().with(Limit.CALLBACK_CPU_TIME, Duration.ofDays(1)))))
        .awaitStarted(PATIENCE);
    Port port = defcon.openPort("port", Label.PUBLIC);
    port.publish(port.createEvent().addPart("type", "hog"));
    System.out.println(jvm.process().orElseThrow().pid());
    Thread.sleep(PATIENCE.toMillis());
  }

  @Test
  void aBusyChildNeverOutlivesItsParent() throws Exception {
    Process parent =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (BufferedReader output = parent.inputReader()) {
      Path folder = Path.of("/proc/" + output.readLine() + "/cwd");
      Path target = Files.readSymbolicLink(folder);
      parent.destroyForcibly();
      // A process that has ended has no working folder, even before it is reaped.
      await(
          () ->
              !Files.exists(target)
                  && catchThrowable(() -> Files.readSymbolicLink(folder)) != null);
    } finally {
      parent.destroyForcibly();
    }
  }

  @Test
  void onlySandboxedCodeIsPlaced() {
    assertThatThrownBy(
            () -> defcon.deployTrusted("u", jvm.place(Level.TRUSTED.spec(Hogs.Hog.class))))
        .hasMessageContaining("Sandbox.load");
    assertThat(jvm.process()).isEmpty();
  }

  @Test
  void aChildThatCannotStartFailsTheDeployment() {
    jvm = ChildJvm.builder("vast").heapMib(Integer.MAX_VALUE).build();
    assertThatThrownBy(() -> deploy(hog("nothing")))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("'vast'", "Its last output");
    assertThat(defcon.deployments()).isEmpty();
  }
}
