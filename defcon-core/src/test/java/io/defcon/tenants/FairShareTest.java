package io.defcon.tenants;

import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Limits;
import io.defcon.PullContext;
import io.defcon.Subscription;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.testing.Recorder;
import io.defcon.testing.RuntimeTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** A tenant that holds others up is moved aside and back, and nobody can tell but by the time. */
@ParameterizedClass
@ValueSource(ints = {1, 3})
class FairShareTest extends RuntimeTest {
  @Parameter int workers;

  private Port feed;
  private int sent;

  @Override
  protected int workers() {
    return workers;
  }

  @BeforeEach
  void beImpatient() {
    restart(Limits.defaults().with(Limit.WORKER_TIME, Duration.ofMillis(4)));
    feed = defcon.openPort("feed", Label.PUBLIC);
  }

  private void tick() {
    feed.publish(feed.createEvent().addPart("type", "tick").addPart("n", sent++));
  }

  private void tickSlowly() {
    tick();
    LockSupport.parkNanos(2_000_000);
  }

  private static boolean isAside() {
    return Thread.currentThread().getName().endsWith("-side");
  }

  private List<Long> all() {
    return LongStream.range(0, sent).boxed().toList();
  }

  private List<Long> neighbour(Filter filter) {
    List<Long> got = Recorder.synchronizedList();
    deploy(unit(c -> c.subscribe(filter, e -> got.add(e.getLong("n")))).worker(0));
    return got;
  }

  /** Is slow while it shares a worker, and so goes to and fro. */
  private static final class Restless {
    final AtomicInteger moves = new AtomicInteger();
    private boolean aside;

    void work() {
      if (aside != isAside()) {
        aside = !aside;
        moves.incrementAndGet();
      }
      burn(aside ? 0 : 3);
    }
  }

  @Test
  void aNeighbourGoesOnWhileTheHogIsStillInItsCallback() throws Exception {
    CountDownLatch released = new CountDownLatch(1);
    AtomicBoolean stuckAside = new AtomicBoolean();
    deploy(
        unit(c ->
                c.subscribe(
                    type("tick"),
                    e -> {
                      stuckAside.set(isAside());
                      burn(10);
                      if (isAside()) {
                        await(released);
                      }
                      seen.add(e.getLong("n"));
                    }))
            .worker(0));
    List<Long> neighbour = neighbour(type("tick"));

    until(stuckAside::get, this::tickSlowly);
    tick();
    until(() -> neighbour.size() == sent);

    assertThat(seen).hasSizeLessThan(sent);
    assertThat(heard.limits).contains(Limit.WORKER_TIME);
    released.countDown();
    settle();
    assertThat(seen).isEqualTo(all());
    assertThat(neighbour).isEqualTo(all());
  }

  @Test
  void aBusyTenantThatNobodyWaitsForIsLeftAlone() {
    deploy(
        unit(c ->
                c.subscribe(
                    type("tick"),
                    e -> {
                      burn(10);
                      c.publish(c.createEvent().addPart("type", "answer"));
                    }))
            .worker(0));
    neighbour(type("other"));
    deploy(unit(c -> c.subscribe(type("tick"), seen::add)).worker(0).input(Label.endorsed(red)));
    List<Event> answers = watch(Label.PUBLIC, type("answer"));

    IntStream.range(0, 30).forEach(n -> tick());
    settle();

    assertThat(answers).hasSize(30);
    assertThat(heard.limits).isEmpty();
  }

  @Test
  void whatAHandlerSubscribesToNextArrivesAcrossEveryMove() {
    Restless hog = new Restless();
    class Chain {
      void expect(UnitContext c, long n) {
        Subscription[] own = new Subscription[1];
        own[0] =
            c.subscribe(
                Filter.eq("n", n).and(type("tick")),
                e -> {
                  own[0].cancel();
                  hog.work();
                  expect(c, n + 1);
                  c.publish(c.createEvent().addPart("type", "answer").addPart("n", n));
                });
      }
    }
    deploy(unit(c -> new Chain().expect(c, 0)).worker(0));
    List<Long> ticks = neighbour(type("tick"));
    List<Event> answers = watch(Label.PUBLIC, type("answer"));

    until(() -> hog.moves.get() >= 3, this::tickSlowly);
    settle();

    assertThat(ticks).isEqualTo(all());
    assertThat(answers).map(event -> event.getLong("n")).isEqualTo(all());
  }

  @Test
  void timersChildrenInstancesPullUnitsAndReleasesMoveWithTheirFamily() {
    Restless hog = new Restless();
    Map<String, List<Long>> got = new ConcurrentHashMap<>();
    BiConsumer<String, Long> note =
        (who, n) -> got.computeIfAbsent(who, any -> Recorder.synchronizedList()).add(n);
    UnitSpec instance = managed((c, e, count) -> note.accept("instance", e.getLong("n")));
    UnitSpec puller =
        pull(
            c -> ((PullContext) c).subscribe(type("tick")),
            c -> {
              while (true) {
                note.accept("pull", c.getEvent().event().getLong("n"));
              }
            });
    deploy(
        unit(c -> {
              c.subscribe(
                  type("tick"),
                  e -> {
                    long n = e.getLong("n");
                    hog.work();
                    e.addPart("stamped", true);
                    c.schedule(Duration.ofMillis(1), () -> note.accept("timer", n));
                    c.instantiateUnit(
                        unit(
                            child -> {
                              note.accept("child", n);
                              child.stop();
                            }));
                  });
              c.subscribe(type("tick"), e -> note.accept("second", e.getLong("n")));
              c.subscribe(Filter.exists("stamped"), e -> note.accept("own", e.getLong("n")));
              c.subscribeManaged(type("tick"), instance);
              c.instantiateUnit(puller);
            })
            .worker(0));
    neighbour(type("tick"));
    List<Long> stamped = neighbour(Filter.exists("stamped"));

    until(() -> hog.moves.get() >= 3, this::tickSlowly);
    settle();
    until(() -> got.get("timer").size() == sent);

    assertThat(stamped).isEqualTo(all());
    assertThat(got).hasSize(6).allSatisfy((who, own) -> assertThat(own).as(who).isEqualTo(all()));
  }

  @Test
  void aTenantThatIsAsideGetsRetainedEventsAndCanBeReplacedAndUndeployed() {
    defcon.retain(type("rate"), "pair");
    send(event -> event.addPart("type", "rate").addPart("pair", "before"));
    Restless hog = new Restless();
    restartAside(hog);
    send(event -> event.addPart("type", "rate").addPart("pair", "after"));
    UnitHandle handle = defcon.deployments().get(0);

    handle.replace(
        unit(
            c -> c.subscribe(type("rate"), e -> seen.add(e.getString("pair"))),
            c -> seen.add("stopped")));
    settle();
    handle.undeploy();

    assertThat(seen).containsExactly("before", "after", "stopped");
    until(
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().endsWith("-side")));
  }

  private void restartAside(Restless hog) {
    deploy(unit(c -> c.subscribe(type("tick"), e -> hog.work())).worker(0));
    neighbour(type("tick"));
    until(() -> hog.moves.get() > 0, this::tickSlowly);
  }

  @Test
  void aLoopOfOneEventForOneIsMovedToo() {
    AtomicBoolean aside = new AtomicBoolean();
    List<Long> ticks = neighbour(type("tick"));
    defcon.deployTrusted(
        "loop",
        unit(c -> {
              c.subscribe(
                  type("ping"),
                  e -> {
                    burn(1);
                    aside.set(isAside());
                    if (!isAside()) {
                      c.publish(c.createEvent().addPart("type", "ping"));
                    }
                  });
              c.publish(c.createEvent().addPart("type", "ping"));
            })
            .worker(0));

    until(aside::get, this::tickSlowly);
    settle();

    assertThat(ticks).isEqualTo(all());
  }

  @Test
  void portsOfOneNameAreMovedAndChargedForFiltersThatNeverMatch() {
    restart(Limits.defaults().with(Limit.WORKER_TIME, Duration.ofMillis(20)));
    for (int i = 0; i < 100; i++) {
      String selector =
          IntStream.range(100 * i, 100 * i + 100)
              .mapToObj(n -> "text LIKE '%w" + n + "x%'")
              .collect(Collectors.joining(" OR "));
      defcon
          .openPort("greedy", Label.PUBLIC)
          .subscribe(Filter.parse(selector), OPTIONS.inline(), seen::add);
    }
    List<Long> ticks = neighbour(type("tick"));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    String text = "earnings above expectations ".repeat(20);

    until(
        () -> heard.limits.contains(Limit.WORKER_TIME),
        () -> {
          port.publish(
              port.createEvent()
                  .addPart("type", "tick")
                  .addPart("n", sent++)
                  .addPart("text", text));
          LockSupport.parkNanos(5_000_000);
        });
    port.publish(port.createEvent().addPart("text", "w42x"));
    settle();

    assertThat(ticks).isEqualTo(all());
    assertThat(seen).hasSize(1);
    assertThat(defcon.portUsage().get("greedy").cpuTime()).isPositive();
  }

  @Test
  void timeAndAllocationAreChargedWithoutBeingAskedFor() {
    UnitHandle hog =
        deploy(
            unit(
                c ->
                    c.subscribe(
                        type("tick"),
                        e -> {
                          seen.clear();
                          seen.add(new byte[8 << 20]);
                          burn(10);
                        })));
    UnitHandle idle = deploy(unit(c -> c.subscribe(type("other"), e -> {})));
    defcon.openPort("slow", Label.PUBLIC).subscribe(type("tick"), e -> burn(10));
    Duration enough = idle.counters().cpuTime().plusMillis(100);

    until(
        () ->
            hog.counters().cpuTime().compareTo(enough) > 0
                && hog.counters().allocatedBytes() > 64 << 20
                && defcon.portUsage().get("slow").cpuTime().compareTo(enough) > 0,
        () -> send("tick"));

    assertThat(idle.counters().cpuTime()).isEqualTo(enough.minusMillis(100));
  }
}
