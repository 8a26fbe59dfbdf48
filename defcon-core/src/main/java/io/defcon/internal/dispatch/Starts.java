package io.defcon.internal.dispatch;

import org.jspecify.annotations.Nullable;

/** Decides when one worker runs the start of a unit. */
public final class Starts {
  private static final int GENERATIONS_AHEAD = 8;

  private final Worker worker;

  /** How many generations below the running start are to start along with it. */
  private int generationsAhead;

  Starts(Worker worker) {
    this.worker = worker;
  }

  /**
   * Any thread. Runs a unit's start before any event that is published after this call.
   *
   * <p>A start that is asked for on the worker takes its place in the queue, where no secret event
   * can move it. The exception is the first few generations below a new deployment, which start
   * along with it, so that the host's next event finds them too.
   */
  public void post(Runnable start, @Nullable Cause startCause) {
    Intake intake = worker.intake();
    boolean here = worker.isCurrent();
    boolean ahead = !worker.dispatcher().clock().isVirtual() && (!here || generationsAhead > 0);
    int below = !ahead ? 0 : here ? generationsAhead - 1 : GENERATIONS_AHEAD;
    Runnable task =
        () -> {
          worker.resume(startCause);
          generationsAhead = below;
          start.run();
        };
    if (ahead) {
      intake.post(task);
    } else if (here) {
      worker.enqueue(intake.controls.count(task));
    } else {
      intake.send(intake.controls.count(task));
    }
  }

  /** Runs a start that the host asked for, with the first generations below it coming next. */
  public void runNow(Runnable start) {
    generationsAhead = worker.dispatcher().clock().isVirtual() ? 0 : GENERATIONS_AHEAD;
    start.run();
    generationsAhead = 0;
  }

  void taskEnded() {
    generationsAhead = 0;
  }
}
