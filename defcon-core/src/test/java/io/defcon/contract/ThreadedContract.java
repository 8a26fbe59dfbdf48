package io.defcon.contract;

import static io.defcon.LabelChange.REMOVE_SECRECY;
import static io.defcon.Privilege.REMOVE;
import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.PullContext;
import io.defcon.Subscription;
import io.defcon.SubscriptionOptions;
import io.defcon.SubscriptionOptions.Overflow;
import io.defcon.UnitContext;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.host.WaitStrategy;
import io.defcon.testing.Recorder;
import io.defcon.testing.Scripts;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What holds only where there are threads. */
abstract class ThreadedContract extends RuntimeContract {
  private final CountDownLatch entered = new CountDownLatch(1);
  private final CountDownLatch unblocked = new CountDownLatch(1);

  private void block() throws InterruptedException {
    entered.countDown();
    try {
      await(unblocked);
    } catch (InterruptedException e) {
      // Closing does not wait for the handler of a cancelled subscription to wake.
      if (unblocked.getCount() > 0) {
        throw e;
      }
    }
  }

  @AfterEach
  void unblock() {
    unblocked.countDown();
  }

  private void publishNumbers(int from, int to) {
    Port port = defcon.openPort("numbers", Label.PUBLIC);
    for (int i = from; i < to; i++) {
      port.publish(port.createEvent().addPart("n", i).addPart("parity", i % 2));
    }
  }

  /** Waits until every worker has dispatched all that ports have published. */
  private void passWorkers() throws InterruptedException {
    CountDownLatch passed = new CountDownLatch(workers());
    for (int i = 0; i < workers(); i++) {
      defcon.deployTrusted(
          "marker", unit(c -> c.subscribe(type("marker"), e -> passed.countDown())));
    }
    Port port = defcon.openPort("marker", Label.PUBLIC);
    port.publish(port.createEvent().addPart("type", "marker"));
    await(passed);
  }

  @Test
  void timersFireOnTheUnitsOwnThread() throws Exception {
    CountDownLatch fired = new CountDownLatch(2);
    Scripts.Start set =
        c -> {
          Thread own = Thread.currentThread();
          c.schedule(
              Duration.ofMillis(5),
              () -> {
                seen.add(Thread.currentThread() == own);
                fired.countDown();
              });
        };
    deploy(unit(set));
    deploy(
        pull(
            c -> {},
            c -> {
              set.run(c);
              c.getEvent();
            }));
    await(fired);
    assertThat(seen).containsExactly(true, true);
  }

  @Test
  void aContextRefusesOtherThreads() {
    deploy(unit(seen::add));
    UnitContext context = (UnitContext) seen.get(0);
    assertThatThrownBy(() -> context.publish(context.createEvent().addPart("p", 1)))
        .hasMessageContaining("use a Port");
  }

  @Test
  void aPullUnitsDeliveryIsJudgedAgainWhenItIsTaken() throws Exception {
    defcon.deployTrusted(
        "u",
        pull(
                c -> ((PullContext) c).subscribe(Filter.exists("p")),
                c -> {
                  block();
                  c.changeInOutLabel(REMOVE_SECRECY, red);
                  seen.add(c.getEvent().event().toString());
                })
            .input(Label.secret(red))
            .grant(red, REMOVE));
    Port port = defcon.openPort("port", Label.PUBLIC);
    port.publish(port.createEvent().addSecretPart("p", "secret", red).addPart("q", 1));
    port.publish(port.createEvent().addPart("p", "public"));
    passWorkers();
    unblock();
    settle();
    assertThat(seen).containsExactly("Event{p=public}");
  }

  @Test
  void aStalledPortSubscriptionOrPullUnitThatChoseToFailHurtsOnlyItself() throws Exception {
    SubscriptionOptions strict = OPTIONS.mailbox(100, Overflow.FAIL);
    defcon.openPort("stalled", Label.PUBLIC).subscribe(Filter.exists("n"), strict, e -> block());
    UnitHandle puller =
        defcon.deployTrusted(
            "stalled",
            pull(c -> ((PullContext) c).subscribe(Filter.exists("n"), strict), c -> block()));
    defcon.deployTrusted("healthy", unit(c -> c.subscribe(Filter.exists("n"), seen::add)));
    publishNumbers(0, 1_000);
    settle();

    assertThat(seen).hasSize(1_000);
    assertThat(puller.state()).isEqualTo(UnitHandle.State.FAILED);
    assertThat(take(heard.failures)).singleElement().isInstanceOf(LimitExceededException.class);
    assertThat(heard.limits).filteredOn(Limit.MAILBOX::equals).hasSize(2);
  }

  static Stream<Arguments> policies() {
    return Stream.of(
        Arguments.of(OPTIONS.mailbox(2, Overflow.DROP_NEWEST), List.of(0L, 1L, 2L)),
        Arguments.of(OPTIONS.mailbox(2, Overflow.DROP_OLDEST), List.of(0L, 8L, 9L)),
        Arguments.of(OPTIONS.mailbox(3, Overflow.FAIL).conflatedBy("parity"), List.of(0L, 8L, 9L)));
  }

  @ParameterizedTest
  @MethodSource("policies")
  void aSlowSubscriptionCanChooseToDropOrConflate(SubscriptionOptions options, List<Long> expected)
      throws Exception {
    defcon
        .openPort("slow", Label.PUBLIC)
        .subscribe(
            Filter.exists("n"),
            options,
            e -> {
              seen.add(e.getLong("n"));
              block();
            });
    publishNumbers(0, 1);
    await(entered);
    publishNumbers(1, 10);
    passWorkers();
    unblock();
    settle();
    assertThat(seen).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"room", "close", "interrupt"})
  void aPublisherWaitsOnAFullRuntimeUntilItIsWoken(String by) throws Exception {
    restart(Limits.defaults().with(Limit.SOFT_BACKLOG, 50));
    deploy(
        unit(
            c ->
                c.subscribe(
                    Filter.exists("n"),
                    e -> {
                      block();
                      seen.add(e);
                    })));
    publishNumbers(0, 50);
    Port port = defcon.openPort("port", Label.PUBLIC);
    Event event = port.createEvent().addPart("n", 50);
    assertThat(port.tryPublish(event)).isFalse();
    FutureTask<Throwable> outcome =
        new FutureTask<>(() -> catchThrowable(() -> port.publish(event)));
    Thread publisher = new Thread(outcome);
    publisher.start();
    while (publisher.getState() != Thread.State.TIMED_WAITING && !outcome.isDone()) {
      Thread.onSpinWait();
    }
    assertThat(outcome).isNotDone();

    switch (by) {
      case "room" -> unblock();
      case "close" -> new Thread(defcon::close).start();
      default -> publisher.interrupt();
    }
    assertThat(outcome.get() instanceof IllegalStateException).isEqualTo(!by.equals("room"));
    unblock();
    defcon.close();
    assertThat(seen).hasSize(by.equals("room") ? 51 : 50);
  }

  @Test
  void anEndlessExchangeDoesNotStarveThePorts() throws Exception {
    CountDownLatch arrived = new CountDownLatch(1_000);
    deploy(unit(c -> c.subscribe(Filter.exists("n"), e -> arrived.countDown())));
    UnitHandle endless =
        defcon.deployTrusted(
            "endless",
            unit(
                c -> {
                  c.subscribe(type("ping"), e -> publish(c, "ping", 1));
                  publish(c, "ping", 1);
                }));
    publishNumbers(0, 1_000);
    await(arrived);
    assertThat(defcon.awaitIdle(Duration.ofMillis(1))).isFalse();
    endless.undeploy();
  }

  @Test
  void closingLeavesNoThreadAndLosesNothingThatWasAccepted() throws Exception {
    for (int round = 0; round < 50; round++) {
      restart(Limits.defaults());
      AtomicLong delivered = new AtomicLong();
      Port port = defcon.openPort("port", Label.PUBLIC);
      port.subscribe(
          Filter.any(),
          OPTIONS.mailbox(Integer.MAX_VALUE, Overflow.FAIL),
          e -> delivered.incrementAndGet());
      defcon.deployTrusted("puller", pull(c -> {}, PullContext::getEvent));
      FutureTask<Long> accepted =
          new FutureTask<>(
              () -> {
                long count = 0;
                while (catchThrowable(() -> port.publish(port.createEvent().addPart("p", 1)))
                    == null) {
                  count++;
                }
                return count;
              });
      new Thread(accepted).start();
      defcon.close();
      assertThat(delivered).hasValue(accepted.get());
    }
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().matches("defcon-(worker|pull).*"));
  }

  @ParameterizedTest
  @EnumSource(WaitStrategy.class)
  void everyWaitStrategyWakesForEventsAndTimers(WaitStrategy strategy) throws Exception {
    CountDownLatch fired = new CountDownLatch(1);
    try (Defcon runtime = Defcon.builder().workers(workers()).waitStrategy(strategy).build()) {
      runtime.deployTrusted(
          "u",
          unit(
              c ->
                  c.subscribe(
                      Filter.any(), e -> c.schedule(Duration.ofMillis(2), fired::countDown))));
      assertThat(runtime.awaitIdle(PATIENCE)).isTrue();
      Port port = runtime.openPort("port", Label.PUBLIC);
      port.publish(port.createEvent().addPart("p", 1));
      await(fired);
    }
  }

  @Test
  void closeCountsWhatAStuckWorkerLeftAndItsListenerMayCloseAgain() throws Exception {
    Recorder listener =
        new Recorder() {
          @Override
          public void onLimit(UnitInfo unit, Limit limit, String effect) {
            defcon.close();
          }
        };
    defcon.close();
    defcon =
        Defcon.builder()
            .workers(workers())
            .listener(listener)
            .limits(Limits.defaults().with(Limit.DRAIN_TIME, Duration.ZERO))
            .build();
    defcon.deployTrusted(
        "stuck",
        unit(
            c -> {
              publish(c, "x", 500);
              block();
            }));
    await(entered);
    defcon.close();
    assertThat(listener.undelivered).hasValue(500);
  }

  @Test
  void aChildThatADeploymentStartsGetsTheHostsNextEvent() {
    CountDownLatch published = new CountDownLatch(1);
    defcon.deployTrusted(
        "parent",
        unit(
            c -> {
              c.instantiateUnit(unit(child -> child.subscribe(type("x"), seen::add)));
              await(published);
            }));
    Port port = defcon.openPort("port", Label.PUBLIC);
    port.publish(port.createEvent().addPart("type", "x"));
    published.countDown();
    settle();
    assertThat(seen).hasSize(1);
  }

  @Test
  void aSubscriptionThatAnotherThreadCancelsMissesTheEventUnderWay() throws Exception {
    List<Subscription> later = Recorder.synchronizedList();
    deploy(
        unit(
            c -> {
              c.subscribe(type("x"), e -> block());
              later.add(c.subscribe(type("x"), e -> seen.add("cancelled")));
              c.subscribe(type("x"), e -> seen.add("last"));
            }));
    Port port = defcon.openPort("sender", Label.PUBLIC);
    port.publish(port.createEvent().addPart("type", "x"));
    await(entered);
    later.get(0).cancel();
    unblocked.countDown();
    settle();
    assertThat(seen).containsExactly("last");
  }

  @Test
  void aChangeThatAHandlerMakesOnAnotherThreadIsReleasedWhenItReturns() {
    List<Event> noted = watch(Label.PUBLIC, Filter.exists("note"));
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("x"),
                    e -> CompletableFuture.runAsync(() -> e.addPart("note", 1)).join())));
    send("x");
    assertThat(noted).hasSize(1);
  }
}
