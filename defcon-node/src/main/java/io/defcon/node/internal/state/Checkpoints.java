package io.defcon.node.internal.state;

import io.defcon.node.internal.context.Common;
import io.defcon.node.internal.context.Loop;
import io.defcon.remote.node.Incident;
import java.io.IOException;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The thread that saves a node's state. A position is saved only when the events before it have
 * been handled and Kafka has their answers, so a crash repeats events and loses none.
 */
public final class Checkpoints {
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Common common;
  private final StateFolder folder;
  private final Supplier<Position> reached;
  private final Predicate<Duration> flush;
  private final Loop loop = new Loop("checkpoint", this::turn);
  private Position saved;
  private long savedChanges;

  public Checkpoints(
      Common common, StateFolder folder, Supplier<Position> reached, Predicate<Duration> flush) {
    this.common = common;
    this.folder = folder;
    this.reached = reached;
    this.flush = flush;
    this.saved = folder.position;
    this.savedChanges = common.trust().changes();
  }

  public void start() {
    loop.start(common.incidents());
  }

  public void stop() {
    loop.stop(Thread::interrupt);
  }

  /** After {@link #stop}. Saves that position too, if all before it is {@code done}. */
  public void close(Position last, BooleanSupplier done) {
    loop.run(() -> save(done.getAsBoolean() ? last : saved));
    try {
      folder.close();
    } catch (IOException e) {
      report(e);
    }
  }

  private void turn() throws InterruptedException {
    Thread.sleep(PERIOD.toMillis());
    Position position = reached.get();
    save(position.equals(saved) || flush.test(PATIENCE) ? position : saved);
  }

  /** The delegations go first, since some came from the records before the position. */
  private synchronized void save(Position position) {
    try {
      long changes = common.trust().changes();
      if (changes != savedChanges) {
        folder.save(common.trust().learned());
        savedChanges = changes;
      }
      if (!position.equals(saved)) {
        folder.save(position, saved);
        saved = position;
      }
    } catch (IOException e) {
      if (!Thread.currentThread().isInterrupted()) {
        report(e);
      }
    }
  }

  private void report(IOException failure) {
    common
        .incidents()
        .report(
            Incident.Kind.STORAGE,
            "The node's state cannot be saved: " + failure + ". Check the folder and the disk.");
  }
}
