package io.defcon.contract;

import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing goes on for as long as it makes progress. */
@org.junit.jupiter.api.Tag("slow")
class DrainTest extends RuntimeTest {
  private static final Duration DRAIN_TIME = Duration.ofSeconds(1);

  @Override
  protected int workers() {
    return 2;
  }

  /** A stage of a pipeline, which takes 5 ms and then answers that often. */
  private void stage(int number, boolean pulls, int answers) {
    Scripts.Start start =
        c ->
            c.subscribe(
                Filter.eq("stage", number),
                e -> {
                  Thread.sleep(5);
                  for (int i = 0; i < answers; i++) {
                    c.publish(c.createEvent().addPart("stage", number + 1));
                  }
                });
    deploy(pulls ? pull(start, c -> c.getEvent()) : unit(start));
  }

  private void feed(int events) {
    Port port = defcon.openPort("feed", Label.PUBLIC);
    IntStream.range(0, events).forEach(n -> port.publish(port.createEvent().addPart("stage", 0)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itDeliversABacklogThatGrowsAndTakesLongerThanTheDrainTime(boolean pulls) {
    restart(Limits.defaults().with(Limit.DRAIN_TIME, DRAIN_TIME));
    stage(0, pulls, 20);
    stage(1, pulls, 1);
    List<Event> results = watch(Label.PUBLIC, Filter.eq("stage", 2));
    feed(20);
    defcon.close();
    assertThat(results).hasSize(400);
    assertThat(heard.undelivered).hasValue(0);
  }

  @Test
  void whatWaitsBehindACallbackThatOutlastsTheGraceIsCounted() {
    restart(Limits.defaults().with(Limit.DRAIN_TIME, Duration.ofMillis(50)));
    deploy(
        unit(
            c ->
                c.subscribe(
                    Filter.any(),
                    e -> {
                      seen.add(e);
                      Thread.sleep(1_500);
                    })));
    feed(20);
    defcon.close();
    assertThat(heard.undelivered).hasValue(20 - seen.size());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileWaitsForASlowReceiverLongBeforeItsBacklogIsFull(boolean pulls) {
    stage(0, pulls, 0);
    BooleanSupplier mustWait = EventTransfer.of(defcon).keepBacklogsShort();
    Port file = defcon.openPort("file", Label.PUBLIC);
    if (pulls) {
      EventTransfer.makePatient(file); // Without that, only its own worker can make an input wait.
    }
    int sent = 0;
    for (;
        !mustWait.getAsBoolean() && file.tryPublish(file.createEvent().addPart("stage", 0));
        sent++) {
      assertThat(sent).as("it is held back").isLessThan(10_000);
      LockSupport.parkNanos(100_000);
    }
    assertThat(sent).isGreaterThanOrEqualTo(64);
    defcon.deployments().forEach(UnitHandle::undeploy);
  }

  @Test
  void itGivesUpOnALoopThroughAPortsHandler() {
    restart(Limits.defaults().with(Limit.DRAIN_TIME, Duration.ofMillis(100)));
    Port port = defcon.openPort("loop", Label.PUBLIC);
    port.subscribe(Filter.any(), e -> port.publish(port.createEvent().addPart("stage", 0)));
    feed(1);
    defcon.close();
    assertThat(heard.limits).contains(Limit.DRAIN_TIME);
    take(heard.exceptions); // Its last publish may find the port closed.
  }

  /** A program that forgets to close its runtime. */
  public static void main(String[] arguments) {
    Defcon defcon = Defcon.builder().build();
    Port port = defcon.openPort("port", Label.PUBLIC);
    port.subscribe(
        Filter.any(),
        e -> {
          Thread.sleep(5);
          System.out.println(e.getLong("n"));
        });
    IntStream.range(0, 100).forEach(n -> port.publish(port.createEvent().addPart("n", n)));
  }

  @Test
  void aProgramThatEndsWithoutClosingStillGetsItsEvents() throws Exception {
    Process program =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                DrainTest.class.getName())
            .start();
    assertThat(program.inputReader().lines()).hasSize(100);
    assertThat(program.waitFor()).isZero();
  }

  @Test
  void aPortsHandlerThatThrowsGetsTheRestInOrder() {
    defcon
        .openPort("desk", Label.PUBLIC)
        .subscribe(
            Filter.any(),
            e -> {
              long n = e.getLong("n");
              seen.add(n);
              if (n % 100 == 0) {
                throw new IOException();
              } else if (n % 100 == 1) {
                throw new AssertionError();
              } else if (n % 100 == 2) {
                Thread.currentThread().interrupt();
                throw new InterruptedException();
              }
            });
    Port port = defcon.openPort("feed", Label.PUBLIC);
    IntStream.range(0, 10_000).forEach(n -> port.publish(port.createEvent().addPart("n", n)));
    defcon.close();
    assertThat(seen).isEqualTo(LongStream.range(0, 10_000).boxed().toList());
    assertThat(take(heard.exceptions)).hasSize(300);
  }
}
