package io.defcon.node.internal.state;

import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.context.NodeThread;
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
public final class Checkpointer {
  private static final Duration PERIOD = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final NodeContext node;
  private final StateFolder folder;
  private final Supplier<ReadPosition> reached;
  private final Predicate<Duration> flush;
  private final NodeThread thread;
  private ReadPosition saved;
  private long savedChanges;

  public Checkpointer(
      NodeContext node,
      StateFolder folder,
      Supplier<ReadPosition> reached,
      Predicate<Duration> flush) {
    this.node = node;
    this.thread = new NodeThread("checkpoint", node.incidents(), this::turn);
    this.folder = folder;
    this.reached = reached;
    this.flush = flush;
    this.saved = folder.position;
    this.savedChanges = node.trust().changes();
  }

  public void start() {
    thread.start();
  }

  public void stop() {
    thread.stop(Thread::interrupt);
  }

  /** After {@link #stop}. Saves that position too, if all before it is {@code done}. */
  public void close(ReadPosition last, BooleanSupplier done) {
    thread.run(() -> save(done.getAsBoolean() ? last : saved));
    try {
      folder.close();
    } catch (IOException e) {
      report(e);
    }
  }

  private void turn() throws InterruptedException {
    Thread.sleep(PERIOD.toMillis());
    ReadPosition position = reached.get();
    save(position.equals(saved) || flush.test(PATIENCE) ? position : saved);
  }

  /** The delegations go first, since some came from the records before the position. */
  private synchronized void save(ReadPosition position) {
    try {
      long changes = node.trust().changes();
      if (changes != savedChanges) {
        folder.save(node.trust().learned());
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
    node.incidents()
        .report(
            Incident.Kind.STORAGE,
            "The node's state cannot be saved: " + failure + ". Check the folder and the disk.");
  }
}
