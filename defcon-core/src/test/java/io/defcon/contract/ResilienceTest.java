package io.defcon.contract;

import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.LimitExceededException;
import io.defcon.Limits;
import io.defcon.SubscriptionOptions;
import io.defcon.UnitContext;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.testing.RuntimeTest;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** The faults that users of event buses report, on a simulation, one worker and three. */
@ParameterizedClass
@ValueSource(ints = {0, 1, 3})
class ResilienceTest extends RuntimeTest {
  private final int workers;

  ResilienceTest(int workers) {
    this.workers = workers;
  }

  @Override
  protected int workers() {
    return workers;
  }

  private void feed(String type, int events) {
    Port port = defcon.openPort("feed", Label.PUBLIC);
    IntStream.range(0, events)
        .forEach(n -> port.publish(port.createEvent().addPart("type", type).addPart("n", n)));
    settle();
  }

  private static void publish(UnitContext context, String type, int events) {
    IntStream.range(0, events)
        .forEach(n -> context.publish(context.createEvent().addPart("type", type).addPart("n", n)));
  }

  private static List<Long> numbers(List<Event> events) {
    return events.stream().map(event -> event.getLong("n")).toList();
  }

  private static List<Long> upTo(int count) {
    return LongStream.range(0, count).boxed().toList();
  }

  @Test
  void handlersOfEveryKindPublishIntoAFullRuntimeWithoutWaiting() {
    restart(Limits.defaults().with(Limit.SOFT_BACKLOG, 4));
    List<Event> answers = watch(Label.PUBLIC, type("answer"));
    deploy(unit(c -> c.subscribe(type("ask"), e -> publish(c, "answer", 20))));
    for (SubscriptionOptions options : List.of(OPTIONS, OPTIONS.inline())) {
      Port port = defcon.openPort("answers", Label.PUBLIC);
      port.subscribe(
          type("ask"),
          options,
          e ->
              IntStream.range(0, 20)
                  .forEach(n -> port.publish(port.createEvent().addPart("type", "answer"))));
    }
    feed("ask", 100);
    assertThat(answers).hasSize(3 * 20 * 100);
  }

  /** Each sends more than the other's ring holds, while the other is still sending. */
  @Test
  void twoUnitsThatFloodEachOtherBothGetEverythingInOrder() {
    int events = 100_000;
    List<List<Event>> received = List.of(new ArrayList<>(), new ArrayList<>());
    for (int side : List.of(0, 1)) {
      deploy(
          unit(
              c -> {
                c.subscribe(type("go"), e -> publish(c, "to" + (1 - side), events));
                c.subscribe(type("to" + side), received.get(side)::add);
              }));
    }
    send("go");
    received.forEach(side -> assertThat(numbers(side)).isEqualTo(upTo(events)));
  }

  @Test
  void aHandlerThatThrowsOnEveryEventStopsNobodyAndDoesNotFloodTheHost() {
    restart(Limits.defaults().with(Limit.REPORTS_PER_SECOND, 5));
    RuntimeException fault = new IllegalStateException();
    UnitHandle thrower =
        deploy(
            unit(
                c ->
                    c.subscribe(
                        type("x"),
                        e -> {
                          throw fault;
                        })));
    defcon
        .openPort("thrower", Label.PUBLIC)
        .subscribe(
            type("x"),
            e -> {
              throw fault;
            });
    List<Event> events = watch(Label.PUBLIC, type("x"));
    feed("x", 10_000);
    assertThat(thrower.state()).isEqualTo(UnitHandle.State.RUNNING);
    defcon.close();
    assertThat(numbers(events)).isEqualTo(upTo(10_000));
    int reported = take(heard.exceptions).size();
    assertThat(reported).isBetween(2, 2_000);
    assertThat(reported + heard.suppressed.get()).as("reported or counted").isEqualTo(20_000);
  }

  @Test
  void aListenerThatThrowsStopsNobody() {
    defcon.close();
    Listener broken =
        (Listener)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Listener.class},
                (proxy, method, arguments) -> {
                  throw new IllegalStateException("the listener is broken");
                });
    Defcon.Builder builder = Defcon.builder().listener(broken);
    defcon =
        workers == 0 ? builder.buildSimulation(Instant.EPOCH) : builder.workers(workers).build();
    deploy(
        unit(
            c -> {
              throw new IOException();
            }));
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("x"),
                    e -> {
                      c.log("got it");
                      seen.add(e.getLong("n"));
                      throw new IOException();
                    })));
    feed("x", 3);
    assertThat(seen).isEqualTo(upTo(3));
  }

  /**
   * A greedy unit and a modest one do the same thing, the first on every event and the second on
   * the last.
   */
  private void assertOnlyTheGreedyOneReaches(Limit limit, EventScript script) {
    restart(Limits.defaults().with(limit, 50));
    deploy(unit(c -> c.subscribe(type("x"), e -> script.run(c, e, "greedy"))));
    deploy(unit(c -> c.subscribe(type("last"), e -> script.run(c, e, "modest"))));
    feed("x", 200);
    assertThat(seen).hasSizeBetween(1, 50).containsOnly("greedy");
    assertThat(heard.limits).containsOnly(limit);
    assertThat(take(heard.exceptions)).allMatch(LimitExceededException.class::isInstance);
    seen.clear();
    feed("last", 1);
    assertThat(seen).containsExactly("modest");
  }

  private interface EventScript {
    void run(UnitContext context, Event event, String who);
  }

  @Test
  void aUnitThatSubscribesInEveryCallbackReachesItsOwnLimit() {
    assertOnlyTheGreedyOneReaches(
        Limit.SUBSCRIPTIONS,
        (c, e, who) -> {
          c.subscribe(type("never"), never -> {});
          seen.add(who);
        });
  }

  @Test
  void aUnitThatSpawnsInEveryCallbackReachesItsOwnLimit() {
    assertOnlyTheGreedyOneReaches(
        Limit.DESCENDANTS, (c, e, who) -> c.instantiateUnit(unit(child -> seen.add(who))));
  }

  @Test
  void aUnitThatSetsATimerInEveryCallbackReachesItsOwnLimit() {
    assertOnlyTheGreedyOneReaches(
        Limit.TIMERS,
        (c, e, who) -> {
          c.schedule(Duration.ofDays(1), () -> {});
          seen.add(who);
        });
  }

  private static void amendForEver(UnitContext context, int step) {
    context.subscribe(
        Filter.eq("step", step),
        event -> {
          amendForEver(context, step + 1);
          event.addPart("step", step + 1);
        });
  }

  @Test
  void aUnitThatAmendsInEveryCallbackReachesItsOwnLimit() {
    restart(Limits.defaults().with(Limit.PARTS_PER_EVENT, 50));
    List<Event> amended = watch(Label.PUBLIC, Filter.exists("modest"));
    deploy(unit(c -> amendForEver(c, 0)));
    deploy(unit(c -> c.subscribe(Filter.eq("step", 50), e -> e.addPart("modest", true))));
    send(event -> event.addPart("step", 0));
    assertThat(take(heard.exceptions)).singleElement().isInstanceOf(LimitExceededException.class);
    assertThat(amended)
        .singleElement()
        .satisfies(event -> assertThat(values(event, "step")).hasSize(51));
  }
}
