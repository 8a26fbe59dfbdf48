package io.defcon.benchmarks.trial;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.SubscriptionOptions;
import io.defcon.UnitSpec;
import io.defcon.benchmarks.runtime.UnitsJar;
import io.defcon.benchmarks.units.NeighbourUnit;
import io.defcon.benchmarks.workload.Jvm;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.UnitInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/**
 * Runs 20 honest tenants beside each kind of bad one, under default settings and in a JVM each. It
 * fails if an honest one loses an event, or is held up.
 */
public final class NeighboursTrial {
  private static final int HONEST = 20;
  private static final long GAP_NANOS = 5_000_000;
  private static final int TICKS = 1_400;

  /** The latency counts from two seconds on. */
  private static final int FIRST_TIMED = 400;

  private static final int HOG_OVER_P90 = 20;

  /** Where a bad tenant has no one long callback, the bound is that for one of this length. */
  private static final long USUAL_HOG_MILLIS = 50;

  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final String TEXT =
      "ACME reports quarterly earnings above expectations, and its shares rise in early trading";

  private enum Kind {
    NONE("Nobody", "none", 0),
    SLOW_HANDLER("A handler of 50 ms", "handler", 50),
    VERY_SLOW_HANDLER("A handler of 1.5 s", "handler", 1_500),
    TIMER("Timers of 1.5 s", "timer", 1_500),
    LOOP("A loop of one event for one, 50 ms each", "loop", 50),
    FILTERS("A unit with 50,000 LIKE terms", "filters", 0),
    PORT_FILTERS("Ports with as many, as a gateway's client has", "none", 0),
    LEAK("A unit that keeps 1 MiB for each tick", "leak", 0),
    FLOOD("A flood of 50 kB values to a slow reader", "flood", 0),
    BURST("Bursts of 100,000 events to a slow reader", "burst", 0),
    STALLED_READER("100 kB for each tick to a reader that has stalled", "bulky", 0),
    MERELY_BUSY("Busy with its own input, while nobody waits", "busy", 50);

    final String title;
    final String unit;
    final long millis;

    Kind(String title, String unit, long millis) {
      this.title = title;
      this.unit = unit;
      this.millis = millis;
    }
  }

  private final Kind kind;
  private final Set<Limit> reached = new ConcurrentSkipListSet<>();
  private final AtomicInteger answers = new AtomicInteger();
  private final Histogram latencies = new ConcurrentHistogram(3);
  private final AtomicInteger honestHurt = new AtomicInteger();
  private final Defcon defcon = Defcon.builder().listener(new Reports()).build();
  private volatile long start;

  private final class Reports implements Listener {
    @Override
    public void onLimit(UnitInfo unit, Limit limit, String effect) {
      if (unit.deployment().startsWith("bad")) {
        reached.add(limit);
      }
    }

    @Override
    public void onFailure(UnitInfo unit, Throwable cause) {
      honestHurt.addAndGet(unit.deployment().startsWith("bad") ? 0 : 1);
    }
  }

  private NeighboursTrial(Kind kind) {
    this.kind = kind;
  }

  /** Prints the table, and returns 0 if every row holds. In the quick form only loss counts. */
  public static int fork(boolean quick, List<String> options)
      throws IOException, InterruptedException {

    System.out.println(
        "| Beside them | Lost | p90 ms | Bound ms | Limits that it reached | Holds |\n|---|--:|--:|--:|---|---|");
    int failed = 0;
    for (Kind kind : quick ? List.of(Kind.SLOW_HANDLER, Kind.LEAK) : List.of(Kind.values())) {
      failed |=
          Jvm.run(List.of("-Xms512m", "-Xmx512m"), options, NeighboursTrial.class, kind, quick);
    }
    return failed == 0 ? 0 : 1;
  }

  /** Takes the kind, and whether only loss counts. */
  public static void main(String[] arguments) throws IOException {
    NeighboursTrial run = new NeighboursTrial(Kind.valueOf(arguments[0]));
    run.deploy();
    run.feed();
    // The bad tenant would keep the runtime from closing for as long as it may.
    Runtime.getRuntime().halt(run.report(Boolean.parseBoolean(arguments[1])) ? 0 : 1);
  }

  /** The bad one comes first, so that it has each tick before the others. */
  private void deploy() throws IOException {
    UnitSpec spec = UnitsJar.sandboxed(NeighbourUnit.class);
    Label bad = Label.secret(defcon.createTag("bad"));
    defcon.deploy("bad", spec.config("kind", kind.unit).config("millis", kind.millis).input(bad));
    long pause = kind == Kind.STALLED_READER ? Long.MAX_VALUE : 10_000_000;
    defcon
        .openPort("bad reader", bad)
        .subscribe(Filter.exists("blob"), event -> LockSupport.parkNanos(pause));
    for (int i = 0; kind == Kind.PORT_FILTERS && i < 200; i++) {
      defcon
          .openPort("bad client", bad)
          .subscribe(
              NeighbourUnit.costlyFilter(i), SubscriptionOptions.defaults().inline(), event -> {});
    }
    for (int i = 0; i < HONEST; i++) {
      Label own = Label.secret(defcon.createTag("honest " + i));
      defcon.deploy("honest " + i, spec.config("kind", "honest").config("millis", 0L).input(own));
      defcon.openPort("desk " + i, own).subscribe(Filter.exists("answer"), this::answered);
    }
    defcon.awaitIdle(PATIENCE);
  }

  private void answered(Event answer) {
    long n = answer.getLong("answer");
    if (n >= FIRST_TIMED) {
      latencies.recordValue(Math.max(0, System.nanoTime() - start - n * GAP_NANOS));
    }
    answers.incrementAndGet();
  }

  private void feed() {
    Port feed = defcon.openPort("feed", Label.PUBLIC);
    if (kind == Kind.MERELY_BUSY) {
      IntStream.range(0, 60).forEach(n -> feed.publish(feed.createEvent().addPart("type", "own")));
      defcon.awaitIdle(PATIENCE);
    }
    start = System.nanoTime();
    for (int n = 0; n < TICKS; n++) {
      for (long due = start + n * GAP_NANOS; System.nanoTime() - due < 0; ) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      feed.publish(
          feed.createEvent().addPart("type", "tick").addPart("n", n).addPart("text", TEXT));
    }
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (answers.get() < HONEST * TICKS && System.nanoTime() - end < 0) {
      LockSupport.parkNanos(GAP_NANOS);
    }
  }

  private boolean report(boolean onlyLoss) {
    int lost = HONEST * TICKS - answers.get();
    double p90 = latencies.getValueAtPercentile(90) / 1e6;
    double bound = (double) Math.max(USUAL_HOG_MILLIS, kind.millis) / HOG_OVER_P90;
    boolean holds =
        lost == 0
            && honestHurt.get() == 0
            && (onlyLoss || p90 < bound)
            && (kind != Kind.MERELY_BUSY || reached.isEmpty());
    System.out.printf(
        Locale.ROOT,
        "| %s | %d | %.2f | %.1f | %s | %s |%n",
        kind.title,
        lost,
        p90,
        bound,
        reached.isEmpty()
            ? "none"
            : reached.stream().map(Limit::name).collect(Collectors.joining(", ")),
        holds ? "yes" : "no");
    return holds;
  }
}
