package io.defcon.process.internal.parent;

import io.defcon.process.internal.wire.Channel;
import io.defcon.process.internal.wire.Kind;
import io.defcon.process.internal.wire.Message;
import io.defcon.process.internal.wire.References;
import io.defcon.process.internal.wire.WireException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Asks a child which events and tags its units have lost, so that this JVM can lose them too.
 * Thread-safe.
 */
final class Sweeper {
  private static final long LEAST_STEP = 4 << 20;
  private static final long LEAST_FOR_FULL_COLLECTION = 16 << 20;
  private static final long LEAST_ARREARS = 32 << 20;

  private final Ledger ledger;
  private final Life life;
  private final long patienceNanos;
  private final Function<Child.Errand, CompletableFuture<?>> errands;
  private final LongFunction<@Nullable Holdings> units;
  private CompletableFuture<?> running = CompletableFuture.completedFuture(null);

  /** The bulk after the last sweep, and after the last with a full collection. */
  private volatile long mark;

  private volatile long live;

  Sweeper(
      Ledger ledger,
      Life life,
      Duration patience,
      Function<Child.Errand, CompletableFuture<?>> errands,
      LongFunction<@Nullable Holdings> units) {
    this.ledger = ledger;
    this.life = life;
    this.patienceNanos = TimeUnit.NANOSECONDS.convert(patience);
    this.errands = errands;
    this.units = units;
  }

  void keepUp() {
    long bulk = ledger.bulk();
    long last = mark;
    if (bulk < last) {
      mark = bulk;
      live = Math.min(live, bulk);
    }
    if (bulk - last > slack(LEAST_STEP, last / 2) || ledger.charge() > ledger.heapBytes) {
      CompletableFuture<?> sweep = begin();
      if (bulk - last > slack(LEAST_ARREARS, live)) {
        // If the child is lost or hangs, the caller finds out on its own line.
        sweep
            .exceptionally(lost -> null)
            .completeOnTimeout(null, patienceNanos, TimeUnit.NANOSECONDS)
            .join();
      }
    }
  }

  /** How much may be garbage. It grows with what is live, but not past the child's heap. */
  private long slack(long least, long wanted) {
    return Math.max(least, Math.min(wanted, ledger.heapBytes));
  }

  private synchronized CompletableFuture<?> begin() {
    if (running.isDone()) {
      running = errands.apply(this::sweep);
    }
    return running;
  }

  private void sweep(Channel channel) throws IOException {
    collect(channel, false);
    if (ledger.bulk() > Math.max(LEAST_FOR_FULL_COLLECTION, live + slack(0, live))
        || ledger.charge() > ledger.heapBytes) {
      long before = ledger.everCharged();
      collect(channel, true);
      // What came during the collection may be garbage already.
      long charge = ledger.charge();
      long meanwhile = ledger.everCharged() - before;
      live = Math.max(0, ledger.bulk() - meanwhile);
      if (charge - meanwhile > ledger.heapBytes) {
        life.overdrawn(
            "was killed, because its units keep more events, tags and subscriptions than its heap could hold");
      }
    }
    mark = ledger.bulk();
  }

  private void collect(Channel channel, boolean full) throws IOException {
    channel.send(Kind.SWEEP, full ? 1 : 0, List.of(), References.NONE);
    // Each entry has a bulk of more than a pair's weight, so an honest report is shorter than this.
    long weightLeft = 4 * ledger.bulk() + ledger.heapBytes;
    Message report = channel.receive((kind, unit) -> References.NONE);
    for (;
        report.kind() == Kind.DROPPED;
        report = channel.receive((kind, unit) -> References.NONE)) {
      weightLeft -= report.weight();
      if (weightLeft < 0) {
        throw new WireException("it reports more than it was sent");
      }
      Holdings holdings = units.apply(report.number());
      while (holdings != null && report.hasNext()) {
        holdings.dropped(report.take(Long.class), report.take(Long.class));
      }
    }
    if (report.kind() != Kind.DONE) {
      throw report.unexpected();
    }
  }
}
