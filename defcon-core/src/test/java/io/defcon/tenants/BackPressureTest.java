package io.defcon.tenants;

import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.PullContext;
import io.defcon.SubscriptionOptions;
import io.defcon.UnitContext;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Who waits for a receiver that has fallen behind, and who is cut off. */
@ParameterizedClass
@ValueSource(ints = {1, 3})
class BackPressureTest extends RuntimeTest {
  private static final Limits SMALL =
      Limits.defaults()
          .with(Limit.MAILBOX, 200)
          .with(Limit.BACKLOG_MIB, 1)
          .with(Limit.WORKER_TIME, Duration.ofDays(1));
  private static final Limits IMPATIENT = SMALL.with(Limit.LAG_TIME, Duration.ofMillis(50));

  @Parameter int workers;

  private final CountDownLatch unblocked = new CountDownLatch(1);
  private final AtomicInteger handled = new AtomicInteger();
  private final EventHandler stalled =
      event -> {
        unblocked.await();
        handled.incrementAndGet();
      };

  @Override
  protected int workers() {
    return workers;
  }

  @BeforeEach
  void shrink() {
    restart(SMALL);
  }

  @AfterEach
  void unblock() {
    unblocked.countDown();
  }

  private static Event event(Port port, String type, int characters) {
    return port.createEvent().addPart("type", type).addPart("text", "x".repeat(characters));
  }

  /** Publishes until the port must wait, and gives how many went in. */
  private static int fill(Port port, String type, int characters) {
    int sent = 0;
    for (; port.tryPublish(event(port, type, characters)); sent++) {
      assertThat(sent).as("the port is held back").isLessThan(50_000);
      LockSupport.parkNanos(50_000);
    }
    return sent;
  }

  private void echo(String from, String to) {
    deploy(unit(c -> c.subscribe(type(from), e -> c.publish(c.createEvent().addPart("type", to)))));
  }

  private void subscribeStalled(String kind, Filter filter) {
    switch (kind) {
      case "port" -> defcon.openPort("stalled", Label.PUBLIC).subscribe(filter, stalled);
      case "tap" -> defcon.tap(filter, event -> stalled.onEvent(null));
      default ->
          deploy(
              pull(
                  c -> ((PullContext) c).subscribe(filter),
                  c -> {
                    while (true) {
                      stalled.onEvent(c.getEvent().event());
                    }
                  }));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"port", "tap", "pull"})
  void onlyTheInputThatFeedsAStalledReceiverWaitsAndNothingIsLost(String kind) {
    restart(IMPATIENT);
    echo("a", "a's answer");
    echo("b", "b's answer");
    List<Event> others = watch(Label.PUBLIC, type("b's answer"));
    subscribeStalled(kind, type("a's answer"));
    Port a = defcon.openPort("a", Label.PUBLIC);
    Port b = defcon.openPort("b", Label.PUBLIC);

    int sent = fill(a, "a", 0);
    for (int i = 1; i <= 150; i++) {
      int expected = i;
      assertThat(b.tryPublish(event(b, "b", 0))).isTrue();
      assertThat(a.tryPublish(event(a, "a", 0))).isFalse();
      until(() -> others.size() == expected);
    }

    unblock();
    a.publish(event(a, "a", 0));
    settle();
    assertThat(handled).hasValue(sent + 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"port", "pull"})
  void aLaggardThatHoldsUpAnotherFamilyIsCutOffAlone(String kind) {
    restart(IMPATIENT);
    deploy(unit(c -> c.subscribe(type("tick"), seen::add)));
    subscribeStalled(kind, type("tick"));
    Port feed = defcon.openPort("feed", Label.PUBLIC);

    int sent = fill(feed, "tick", 0);
    feed.publish(event(feed, "tick", 0));
    settle();

    assertThat(seen).hasSize(sent + 1);
    assertThat(heard.limits).containsOnlyOnce(Limit.LAG_TIME);
    assertThat(take(heard.failures)).hasSize(kind.equals("pull") ? 1 : 0);
    unblock();
    defcon.close();
    take(heard.exceptions);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tap", "file", "its own output"})
  void nobodyIsCutOffForATapOrAFileOrForHoldingUpOnlyItsOwnOutput(String kind) {
    restart(IMPATIENT);
    Port feed = defcon.openPort("feed", Label.PUBLIC);
    if (kind.equals("its own output")) {
      watch(Label.PUBLIC, type("answer"));
      deploy(
          pull(
              c -> ((PullContext) c).subscribe(type("tick")),
              c -> {
                for (int i = 0; ; i++) {
                  Event event = c.getEvent().event();
                  c.publish(c.createEvent().addPart("type", "answer"));
                  if (i < 20) {
                    handled.incrementAndGet();
                    burn(2);
                  } else {
                    stalled.onEvent(event);
                  }
                }
              }));
    } else {
      deploy(unit(c -> c.subscribe(type("tick"), e -> {})));
      subscribeStalled(kind.equals("tap") ? "tap" : "port", type("tick"));
    }
    if (kind.equals("file")) {
      EventTransfer.makePatient(feed);
    }

    AtomicInteger sent = new AtomicInteger();
    AtomicInteger refusals = new AtomicInteger();
    until(
        () -> refusals.get() == 200,
        () -> {
          (feed.tryPublish(event(feed, "tick", 0)) ? sent : refusals).incrementAndGet();
          LockSupport.parkNanos(refusals.get() == 0 ? 50_000 : 1_000_000);
        });
    unblock();
    settle();

    assertThat(handled).hasValue(sent.get());
    assertThat(heard.limits).doesNotContain(Limit.LAG_TIME);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void largeEventsFillABacklogByTheirBytes(boolean onTheWorker) {
    restart(SMALL.with(Limit.MAILBOX, 65_536));
    defcon
        .openPort("stalled", Label.PUBLIC)
        .subscribe(type("big"), onTheWorker ? OPTIONS.inline() : OPTIONS, stalled);

    int sent = fill(defcon.openPort("feed", Label.PUBLIC), "big", 50_000);

    assertThat(sent).isBetween(4, 30);
    // The handler may take one out after it has filled, which leaves it full.
    until(() -> defcon.portUsage().get("stalled").backlogBytes() >= 900_000);
    assertThat(defcon.counters().backlogBytes()).isGreaterThanOrEqualTo(800_000);
    unblock();
    settle();
    assertThat(handled).hasValue(sent);
    assertThat(defcon.counters().backlogBytes()).isZero();
  }

  @Test
  void hiddenPartsNeverMakeAMailboxDropAnEvent() {
    SubscriptionOptions dropping = OPTIONS.mailbox(100, SubscriptionOptions.Overflow.DROP_NEWEST);
    defcon.openPort("stalled", Label.PUBLIC).subscribe(type("x"), dropping, stalled);
    Port feed = defcon.openPort("feed", Label.PUBLIC);

    for (int i = 0; i < 50; i++) {
      feed.publish(event(feed, "x", 0).addSecretPart("hidden", "x".repeat(50_000), red));
    }
    until(() -> defcon.portUsage().get("stalled").backlog() == 49);
    assertThat(heard.limits).doesNotContain(Limit.MAILBOX);
    for (int i = 0; i < 50; i++) {
      feed.publish(event(feed, "x", 50_000));
    }

    until(() -> heard.limits.contains(Limit.MAILBOX));
    unblock();
  }

  @ParameterizedTest
  @ValueSource(strings = {"timer", "burst"})
  void aFloodMakesTheFlooderWaitAndNotTheFeed(String kind) {
    AtomicInteger turns = new AtomicInteger();
    class Flood {
      void go(UnitContext c) {
        IntStream.range(0, 300).forEach(n -> c.publish(c.createEvent().addPart("type", "blob")));
        if (turns.incrementAndGet() < 100 && kind.equals("timer")) {
          c.schedule(Duration.ZERO, () -> go(c));
        }
      }
    }
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("tick"),
                    e -> {
                      if (kind.equals("burst") || turns.get() == 0) {
                        new Flood().go(c);
                      }
                    })));
    deploy(unit(c -> c.subscribe(type("tick"), seen::add)));
    subscribeStalled("port", type("blob"));
    Port feed = defcon.openPort("feed", Label.PUBLIC);

    for (int i = 1; i <= 100; i++) {
      int expected = i;
      feed.publish(event(feed, "tick", 0));
      until(() -> seen.size() == expected);
    }

    assertThat(turns.get()).isLessThan(50);
    unblock();
    until(() -> handled.get() == 100 * 300);
    assertThat(heard.limits).contains(Limit.MAILBOX).doesNotContain(Limit.LAG_TIME);
  }

  @Test
  void aHogThatFallsBehindOnItsOwnThreadFailsAndItsNeighbourLosesNothing() {
    restart(IMPATIENT.with(Limit.WORKER_TIME, Duration.ofMillis(4)));
    UnitHandle hog = deploy(unit(c -> c.subscribe(type("tick"), e -> burn(20))).worker(0));
    deploy(unit(c -> c.subscribe(type("tick"), seen::add)).worker(0));
    Port feed = defcon.openPort("feed", Label.PUBLIC);
    AtomicInteger sent = new AtomicInteger();

    until(
        () -> hog.state() == UnitHandle.State.FAILED,
        () -> {
          feed.publish(event(feed, "tick", 0));
          sent.incrementAndGet();
          LockSupport.parkNanos(500_000);
        });
    settle();

    assertThat(seen).hasSize(sent.get());
    assertThat(take(heard.failures)).singleElement().asString().contains("held up others");
  }

  /** Deploys a unit that is slow until it has been moved aside, and moves it. */
  private UnitHandle aside(Scripts.Start start) {
    AtomicBoolean moved = new AtomicBoolean();
    UnitHandle handle =
        deploy(
            unit(c -> {
                  start.run(c);
                  c.subscribe(
                      type("warm"),
                      e -> {
                        moved.set(Thread.currentThread().getName().endsWith("-side"));
                        burn(moved.get() ? 0 : 20);
                      });
                })
                .worker(0)
                .limits(Limits.defaults().with(Limit.WORKER_TIME, Duration.ofMillis(100))));
    deploy(unit(c -> c.subscribe(type("warm"), e -> {})).worker(0));
    until(moved::get, () -> send("warm"));
    return handle;
  }

  @Test
  void aWorkerThatWaitsForItsOwnSideWorkerLetsThatGoOn() {
    restart(SMALL.with(Limit.SOFT_BACKLOG, 2_000).with(Limit.LAG_TIME, PATIENCE));
    CountDownLatch queued = new CountDownLatch(1);
    aside(
        c ->
            c.subscribe(
                type("fanned"),
                e -> {
                  handled.incrementAndGet();
                  c.publish(c.createEvent().addPart("type", "answer"));
                  LockSupport.parkNanos(handled.get() < 1_100 ? 100_000 : 0);
                }));
    deploy(
        unit(c ->
                c.subscribe(
                    type("tick"),
                    e -> {
                      await(queued);
                      IntStream.range(0, 10)
                          .forEach(n -> c.publish(c.createEvent().addPart("type", "fanned")));
                    }))
            .worker(0));
    Port feed = defcon.openPort("feed", Label.PUBLIC);

    IntStream.range(0, 1_900).forEach(n -> feed.publish(event(feed, "tick", 0)));
    queued.countDown();
    settle();

    assertThat(handled).hasValue(19_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"hidden parts", "secret events", "retained events"})
  void whatATenantThatIsAsideCannotGetDoesNotCountAgainstIt(String kind) {
    restart(IMPATIENT);
    defcon.retain(type("other"), "type");
    UnitHandle slow =
        aside(
            c -> {
              c.instantiateUnit(unit(child -> {}));
              c.subscribe(type("tick"), stalled);
            });
    deploy(unit(c -> c.subscribe(Filter.exists("text"), seen::add)).input(Label.secret(red)));
    Port feed = defcon.openPort("feed", Label.PUBLIC);
    feed.publish(event(feed, "tick", 0));

    int events = kind.equals("hidden parts") ? 50 : 1_000;
    Port other = defcon.openPort("other", Label.PUBLIC);
    for (int i = 1; i <= events; i++) {
      Event next =
          switch (kind) {
            case "hidden parts" ->
                event(feed, "tick", 0).addSecretPart("hidden", "x".repeat(50_000), red);
            case "secret events" ->
                feed.createEvent()
                    .addSecretPart("type", "tick", red)
                    .addSecretPart("text", "", red);
            default -> event(other, "other", 0);
          };
      assertThat((kind.equals("retained events") ? other : feed).tryPublish(next)).isTrue();
      int expected = i + 1;
      until(() -> seen.size() == expected);
    }

    unblock();
    settle();
    assertThat(slow.state()).isEqualTo(UnitHandle.State.RUNNING);
  }

  @Test
  void aSubscriptionThatIsMadeFarBehindMissesNothingOfItsPublishers() {
    aside(
        c ->
            c.subscribe(
                type("go"),
                e -> {
                  unblocked.await();
                  c.subscribe(type("later"), seen::add);
                }));
    Port feed = defcon.openPort("feed", Label.PUBLIC);
    feed.publish(event(feed, "go", 0));

    int sent = fill(feed, "later", 0);
    unblock();
    settle();

    assertThat(seen).hasSize(sent);
  }

  @Test
  void aSteadySourceIsNotToBlameForAReceiverThatIsTooSlowForIt() {
    restart(SMALL.with(Limit.LAG_TIME, Duration.ofMillis(50)));
    class Beat {
      void go(UnitContext c) {
        c.publish(c.createEvent().addPart("type", "beat"));
        c.schedule(Duration.ofMillis(1), () -> go(c));
      }
    }
    defcon
        .openPort("slow", Label.PUBLIC)
        .subscribe(type("beat"), e -> LockSupport.parkNanos(20_000_000));
    deploy(unit(c -> c.subscribe(type("beat"), seen::add)));
    UnitHandle source = defcon.deployTrusted("source", unit(c -> new Beat().go(c)));

    until(() -> heard.limits.contains(Limit.LAG_TIME));
    int before = seen.size();
    until(() -> seen.size() > before + 300);

    assertThat(source.state()).isEqualTo(UnitHandle.State.RUNNING);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLoopOfLargeEventsFailsLongBeforeItHasAMillion(boolean moved) {
    AtomicInteger turns = new AtomicInteger();
    Scripts.Start doubles =
        c ->
            c.subscribe(
                type("big"),
                e -> {
                  turns.incrementAndGet();
                  c.publish(c.cloneEvent(e, Label.PUBLIC));
                  c.publish(c.cloneEvent(e, Label.PUBLIC));
                });
    UnitHandle loop = moved ? aside(doubles) : deploy(unit(doubles));

    send(event -> event.addPart("type", "big").addPart("text", "x".repeat(100_000)));

    assertThat(loop.state()).isEqualTo(UnitHandle.State.FAILED);
    assertThat(turns.get()).isLessThan(1_000);
    assertThat(take(heard.failures)).singleElement().asString().contains("BACKLOG_MIB");
  }

  @Test
  void aPullUnitThatFeedsOnItsOwnEventsFails() {
    restart(SMALL.with(Limit.SOFT_BACKLOG, 200));
    UnitHandle loop =
        deploy(
            pull(
                c -> ((PullContext) c).subscribe(type("x")),
                c -> {
                  while (true) {
                    Event event = c.getEvent().event();
                    c.publish(c.cloneEvent(event, Label.PUBLIC));
                    c.publish(c.cloneEvent(event, Label.PUBLIC));
                  }
                }));

    send("x");

    assertThat(loop.state()).isEqualTo(UnitHandle.State.FAILED);
    assertThat(take(heard.failures)).singleElement().asString().contains("feeds on its own");
  }
}
