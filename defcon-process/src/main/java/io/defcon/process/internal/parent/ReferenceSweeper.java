package io.defcon.process.internal.parent;

import io.defcon.formats.bytes.ValueReferences;
import io.defcon.formats.bytes.WireException;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.MessageKind;
import io.defcon.process.internal.wire.WireMessage;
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
final class ReferenceSweeper {
  private static final long LEAST_STEP = 4 << 20;
  private static final long LEAST_FOR_FULL_COLLECTION = 16 << 20;
  private static final long LEAST_ARREARS = 32 << 20;

  private final MemoryAccount memory;
  private final ChildProcess process;
  private final long patienceNanos;
  private final Function<RunningChild.ControlTask, CompletableFuture<?>> control;
  private final LongFunction<@Nullable ParentReferences> units;
  private CompletableFuture<?> running = CompletableFuture.completedFuture(null);

  /** The bulk after the last sweep, and after the last with a full collection. */
  private volatile long mark;

  private volatile long live;

  ReferenceSweeper(
      MemoryAccount memory,
      ChildProcess process,
      Duration patience,
      Function<RunningChild.ControlTask, CompletableFuture<?>> control,
      LongFunction<@Nullable ParentReferences> units) {
    this.memory = memory;
    this.process = process;
    this.patienceNanos = TimeUnit.NANOSECONDS.convert(patience);
    this.control = control;
    this.units = units;
  }

  void sweepIfDue() {
    long bulk = memory.bulk();
    long last = mark;
    if (bulk < last) {
      mark = bulk;
      live = Math.min(live, bulk);
    }
    if (bulk - last > slack(LEAST_STEP, last / 2) || memory.charge() > memory.heapBytes) {
      CompletableFuture<?> sweep = begin();
      if (bulk - last > slack(LEAST_ARREARS, live)) {
        // If the child is lost or hangs, the caller finds out on its own connection.
        sweep
            .exceptionally(lost -> null)
            .completeOnTimeout(null, patienceNanos, TimeUnit.NANOSECONDS)
            .join();
      }
    }
  }

  /** How much may be garbage. It grows with what is live, but not past the child's heap. */
  private long slack(long least, long wanted) {
    return Math.max(least, Math.min(wanted, memory.heapBytes));
  }

  private synchronized CompletableFuture<?> begin() {
    if (running.isDone()) {
      running = control.apply(this::sweep);
    }
    return running;
  }

  private void sweep(MessageChannel channel) throws IOException {
    collect(channel, false);
    if (memory.bulk() > Math.max(LEAST_FOR_FULL_COLLECTION, live + slack(0, live))
        || memory.charge() > memory.heapBytes) {
      long before = memory.everCharged();
      collect(channel, true);
      // What came during the collection may be garbage already.
      long charge = memory.charge();
      long meanwhile = memory.everCharged() - before;
      live = Math.max(0, memory.bulk() - meanwhile);
      if (charge - meanwhile > memory.heapBytes) {
        process.endForMemory(
            "was killed, because its units keep more events, tags and subscriptions than its heap could hold");
      }
    }
    mark = memory.bulk();
  }

  private void collect(MessageChannel channel, boolean full) throws IOException {
    channel.send(MessageKind.SWEEP, full ? 1 : 0, List.of(), ValueReferences.NONE);
    // Each entry has a bulk of more than a pair's weight, so an honest report is shorter than this.
    long weightLeft = 4 * memory.bulk() + memory.heapBytes;
    WireMessage report = channel.receive((kind, unit) -> ValueReferences.NONE);
    for (;
        report.kind() == MessageKind.DROPPED;
        report = channel.receive((kind, unit) -> ValueReferences.NONE)) {
      weightLeft -= report.weight();
      if (weightLeft < 0) {
        throw new WireException("it reports more than it was sent");
      }
      ParentReferences references = units.apply(report.number());
      while (references != null && report.hasNext()) {
        references.dropped(report.take(Long.class), report.take(Long.class));
      }
    }
    if (report.kind() != MessageKind.DONE) {
      throw report.unexpected();
    }
  }
}
