package io.defcon.internal.driver;

import io.defcon.Limit;
import io.defcon.internal.dispatch.Dispatcher;
import io.defcon.internal.dispatch.Worker;
import java.time.Duration;
import java.util.List;

/**
 * Waits for a runtime to become idle, for as long as it gets nearer to that. For one use.
 *
 * <p>What waits at one moment is a generation. Taking any event is progress during the first few
 * generations, since one event may lead to many. After those, only a backlog that is shorter than
 * it has been is. So an endless loop is given up, and so is a receiver that is stuck.
 */
public final class Drain {
  private static final int GENERATIONS = 8;
  private static final Duration LOOK_EVERY = Duration.ofMillis(10);

  private final Dispatcher dispatcher;
  private final Driver driver;
  private int generation;

  /** What {@link #taken} will be when this generation has been taken. */
  private long generationEnd;

  private long taken;
  private long shortest;

  /** Makes one that has not begun. */
  public Drain(Dispatcher dispatcher, Driver driver) {
    this.dispatcher = dispatcher;
    this.driver = driver;
  }

  /** False after {@link Limit#DRAIN_TIME} without progress, or if the caller is interrupted. */
  public boolean awaitIdle() {
    long patience = dispatcher.quota().nanos(Limit.DRAIN_TIME);
    long progressAt = System.nanoTime();
    while (!driver.await(driver::isIdle, LOOK_EVERY)) {
      if (Thread.currentThread().isInterrupted()) {
        return false;
      } else if (hasProgressed()) {
        progressAt = System.nanoTime();
      } else if (System.nanoTime() - progressAt >= patience) {
        return false;
      }
    }
    return true;
  }

  private boolean hasProgressed() {
    List<Worker> workers = dispatcher.withSides();
    long before = taken;
    long waiting =
        dispatcher.backlogs.events() + workers.stream().mapToLong(each -> each.load.queued()).sum();
    taken =
        dispatcher.backlogs.taken() + workers.stream().mapToLong(each -> each.outbox.turns()).sum();
    if (generation <= GENERATIONS && taken >= generationEnd) {
      generation++;
      generationEnd = taken + Math.max(1, waiting);
      shortest = waiting;
    }
    boolean shorter = waiting < shortest;
    shortest = Math.min(shortest, waiting);
    return shorter || (generation <= GENERATIONS && taken != before);
  }
}
