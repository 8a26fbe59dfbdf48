package io.defcon.operating;

import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.FailurePolicy;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.UnitSpec;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.testing.OnEachRuntime;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Events wait for a unit that is being restarted. */
class RestartTest extends OnEachRuntime {
  private static final Duration BRIEF = Duration.ofMillis(5);
  private static final FailurePolicy SOON = FailurePolicy.restart(BRIEF, BRIEF);
  private static final FailurePolicy TOMORROW =
      FailurePolicy.restart(Duration.ofDays(1), Duration.ofDays(1));
  private static final Filter NUMBERS = Filter.exists("n");

  private UnitSpec throwingOn(LongPredicate bad, boolean pulls) {
    EventHandler note =
        event -> {
          if (bad.test(event.getLong("n"))) {
            throw new IOException();
          }
          seen.add(event.getLong("n"));
        };
    return pulls
        ? pull(
            c -> {},
            c -> {
              c.subscribe(NUMBERS);
              while (true) {
                note.onEvent(c.getEvent().event());
              }
            })
        : unit(c -> c.subscribe(NUMBERS, note));
  }

  /** A pull unit that takes one event, and throws once the latch opens. */
  private static UnitSpec failingAfter(CountDownLatch latch, Filter filter) {
    return pull(
        c -> {},
        c -> {
          c.subscribe(filter);
          c.getEvent();
          await(latch);
          throw new IOException();
        });
  }

  private void publish(String name, long from, long to) {
    Port port = defcon.openPort(name, Label.PUBLIC);
    LongStream.range(from, to)
        .forEach(n -> port.publish(port.createEvent().addPart(name, n).addPart("key", "k")));
  }

  private void finish() {
    if (workers == 0) {
      simulation().advance(Duration.ofSeconds(1));
    }
    settle();
  }

  private void awaitFailures(int count) {
    until(() -> heard.failures.size() == count, () -> defcon.awaitIdle(Duration.ofMillis(1)));
  }

  /** The tap is on the first worker, as the first unit is. */
  private void awaitDispatched() {
    AtomicBoolean done = new AtomicBoolean();
    defcon.tap(Filter.exists("last"), OPTIONS.inline(), e -> done.set(true));
    publish("last", 0, 1);
    until(done::get, () -> defcon.awaitIdle(Duration.ofMillis(1)));
  }

  private static List<Long> range(long end, LongPredicate without) {
    return LongStream.range(0, end).filter(without.negate()).boxed().toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itMissesOnlyTheEventsThatItThrowsOn(boolean pulls) {
    LongPredicate bad = Set.of(0L, 500L, 501L, 502L, 3_000L, 4_999L)::contains;
    deploy(throwingOn(bad, pulls).onFailure(SOON));
    publish("n", 0, 5_000);
    finish();
    assertThat(seen).isEqualTo(range(5_000, bad));
    assertThat(take(heard.failures)).hasSize(6);
    assertThat(heard.lost).hasValue(0);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void closingRestartsItAtOnce(boolean pulls) {
    LongPredicate bad = n -> n % 10 == 3;
    deploy(throwingOn(bad, pulls).onFailure(TOMORROW));
    publish("n", 0, 100);
    awaitFailures(1);
    defcon.close();
    assertThat(seen).isEqualTo(range(100, bad));
    assertThat(take(heard.failures)).hasSize(10);
    assertThat(heard.limits).doesNotContain(Limit.DRAIN_TIME);
  }

  @Test
  void aReplacementGetsWhatWaitedForTheRestart() {
    UnitHandle unit = deploy(throwingOn(n -> n == 3, false).onFailure(TOMORROW));
    publish("n", 0, 100);
    awaitFailures(1);
    unit.replace(throwingOn(n -> false, false));
    finish();
    assertThat(seen).isEqualTo(range(100, n -> n == 3));
    assertThat(take(heard.failures)).hasSize(1);
  }

  @Test
  void aReplacementGetsTheMailboxOfAPullUnitThatHasJustFailed() {
    assumeTrue(workers == 1, "It needs a mailbox that fills, and one order of events.");
    CountDownLatch full = new CountDownLatch(1);
    UnitHandle unit = deploy(failingAfter(full, NUMBERS).onFailure(TOMORROW));
    defcon.tap(
        Filter.exists("swap"),
        OPTIONS.inline(),
        e -> {
          unit.replace(throwingOn(n -> false, false));
          full.countDown();
          until(() -> unit.counters().failures() == 1);
        });
    publish("n", 0, 100);
    publish("swap", 0, 1);
    settle();
    assertThat(seen).isEqualTo(range(100, n -> n == 0));
    assertThat(take(heard.failures)).hasSize(1);
  }

  @Test
  void eventsThatTheNewObjectHasNotSubscribedToAreCountedAsLost() {
    deploy(
        unit(c ->
                c.subscribe(
                    Filter.exists("open"),
                    open ->
                        c.subscribe(
                            NUMBERS,
                            e -> {
                              throw new IOException();
                            })))
            .onFailure(TOMORROW));
    publish("open", 0, 1);
    settle();
    publish("n", 0, 100);
    awaitFailures(1);
    awaitDispatched();
    defcon.close();
    assertThat(heard.lost).hasValue(100 - take(heard.failures).size());
  }

  @Test
  void itRestartsAtOnceForAGatewayOrNodeThatIsStopping() {
    assumeTrue(workers > 0, "Those need threads.");
    deploy(throwingOn(n -> n % 10 == 3, false).onFailure(TOMORROW));
    publish("n", 0, 100);
    awaitFailures(1);
    EventTransfer transfer = EventTransfer.of(defcon);
    assertThat(transfer.withoutRestartWaits(transfer::drain)).isTrue();
    assertThat(seen).isEqualTo(range(100, n -> n % 10 == 3));
    assertThat(take(heard.failures)).hasSize(10);
  }

  @Test
  void theRetainedEventThatItFailedOnIsNotReplayed() {
    defcon.retain(NUMBERS, "key");
    deploy(throwingOn(n -> n == 3, false).onFailure(SOON));
    publish("n", 0, 10);
    finish();
    assertThat(seen).isEqualTo(range(10, n -> n == 3));
    assertThat(take(heard.failures)).hasSize(1);
  }

  @Test
  void itsManagedSubscriptionsMissNothing() {
    deploy(
        unit(c -> {
              c.subscribeManaged(NUMBERS, managed((own, e, count) -> seen.add(e.getLong("n"))));
              c.subscribe(
                  Filter.eq("n", 3),
                  e -> {
                    throw new IOException();
                  });
            })
            .onFailure(SOON));
    publish("n", 0, 100);
    finish();
    assertThat(seen).isEqualTo(range(100, n -> false));
    assertThat(take(heard.failures)).hasSize(1);
  }

  @Test
  void onlyItsOwnInputsWaitForIt() {
    assumeTrue(workers > 0, "In a simulation nothing waits.");
    restart(Limits.defaults().with(Limit.MAILBOX, 100));
    UnitHandle unit = deploy(throwingOn(n -> n == 0, false).onFailure(TOMORROW));
    Port feed = defcon.openPort("n", Label.PUBLIC);
    AtomicLong sent = new AtomicLong();
    until(
        () -> !feed.tryPublish(feed.createEvent().addPart("n", sent.get())),
        () -> {
          sent.incrementAndGet();
          LockSupport.parkNanos(100_000);
        });
    List<Event> others = watch(Label.PUBLIC, Filter.exists("other"));
    publish("other", 0, 1_000);
    until(() -> others.size() == 1_000);
    assertThat(unit.counters().backlog()).isGreaterThanOrEqualTo(90);
    defcon.close();
    assertThat(seen).isEqualTo(range(sent.get(), n -> n == 0));
    assertThat(take(heard.failures)).hasSize(1);
    assertThat(heard.lost).hasValue(0);
  }

  @Test
  void oneThatHoldsUpOthersLosesItsEventsAndTheHostHearsHowMany() {
    assumeTrue(workers == 1, "With more, who else an input feeds is learnt by chance.");
    restart(Limits.defaults().with(Limit.MAILBOX, 100).with(Limit.LAG_TIME, BRIEF));
    deploy(throwingOn(n -> n == 0, false).onFailure(TOMORROW));
    AtomicLong others = new AtomicLong();
    deploy(unit(c -> c.subscribe(NUMBERS, e -> others.incrementAndGet())));
    until(
        () -> heard.limits.contains(Limit.LAG_TIME),
        () -> {
          long next = others.get();
          publish("n", next, next + 1);
          until(() -> others.get() > next);
        });
    defcon.close();
    assertThat(seen).isEmpty();
    assertThat(heard.lost).hasValue(others.get() - take(heard.failures).size());
  }

  @Test
  void oneThatNeverHandlesAnEventIsGivenUpWithACount() {
    restart(Limits.defaults().with(Limit.LAG_TIME, BRIEF));
    deploy(throwingOn(n -> true, false).onFailure(SOON));
    publish("n", 0, 20_000);
    finish();
    defcon.close();
    assertThat(heard.lost).hasPositiveValue().hasValue(20_000 - take(heard.failures).size());
  }

  @Test
  void aPullUnitThatFailsForGoodLosesItsMailboxWithACount() {
    assumeTrue(workers == 1, "It needs a mailbox that fills, and one order of events.");
    CountDownLatch full = new CountDownLatch(1);
    UnitHandle unit = deploy(failingAfter(full, Filter.exists("bad")));
    publish("bad", 0, 51);
    awaitDispatched();
    until(() -> unit.counters().deliveries() == 1);
    full.countDown();
    settle();
    assertThat(take(heard.failures)).hasSize(1);
    assertThat(heard.lost).hasValue(50);
  }
}
