package io.defcon.node.internal.context;

import java.util.function.Consumer;

/** A daemon thread that repeats one turn until it is stopped. A turn that throws is reported. */
public final class NodeThread {
  private static final long PATIENCE_MILLIS = 5_000;

  /** Some work, or some waiting. */
  public interface Turn {
    void run() throws InterruptedException;
  }

  private final Thread thread;
  private final IncidentReporter incidents;
  private volatile boolean stopping;

  public NodeThread(String name, IncidentReporter incidents, Turn turn) {
    this.incidents = incidents;
    thread =
        new Thread(
            () -> {
              while (!stopping) {
                run(turn);
              }
            },
            "defcon-" + name);
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
  }

  public boolean isStopping() {
    return stopping;
  }

  /** Runs part of a turn, whose failure is not to cost the rest. */
  public void guard(Runnable part) {
    if (!stopping) {
      run(part::run);
    }
  }

  /** The same, even if the thread is stopping. */
  public void run(Turn turn) {
    try {
      turn.run();
    } catch (InterruptedException | RuntimeException | Error e) {
      boolean woken =
          stopping && (e instanceof InterruptedException || Thread.currentThread().isInterrupted());
      if (!woken) {
        incidents.loseUnsent(1, thread.getName() + " failed, and goes on: " + e);
      }
    }
  }

  /** Ends the thread, which {@code waker} gets out of its wait. */
  public void stop(Consumer<Thread> waker) {
    stopping = true;
    waker.accept(thread);
    try {
      thread.join(PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
