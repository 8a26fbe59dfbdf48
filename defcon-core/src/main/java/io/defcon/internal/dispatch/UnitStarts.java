package io.defcon.internal.dispatch;

import io.defcon.internal.message.CauseChain;
import org.jspecify.annotations.Nullable;

/** Decides when one worker runs the start of a unit. */
public final class UnitStarts {
  private static final int GENERATIONS_AHEAD = 8;

  private final Worker worker;

  /** How many generations below the running start are to start along with it. */
  private int generationsAhead;

  UnitStarts(Worker worker) {
    this.worker = worker;
  }

  /**
   * Any thread. Runs a unit's start before any event that is published after this call.
   *
   * <p>A start that is asked for on the worker takes its place in the queue, where no secret event
   * can move it. The exception is the first few generations below a new deployment, which start
   * along with it, so that the host's next event finds them too.
   */
  public static void post(Tenant tenant, Runnable start, @Nullable CauseChain startCause) {
    Worker worker = tenant.worker();
    boolean here = worker.isCurrent();
    int left = here ? worker.starts.generationsAhead : GENERATIONS_AHEAD + 1;
    boolean ahead = !worker.dispatcher().clock().isVirtual() && left > 0;
    Runnable task =
        () -> {
          Worker now = tenant.worker();
          now.resume(startCause);
          now.starts.generationsAhead = ahead ? left - 1 : 0;
          start.run();
        };
    if (ahead) {
      tenant.post(task);
    } else if (here) {
      worker.enqueue(
          worker
              .input()
              .controls
              .count(() -> tenant.runOrPassOn(task, Worker::postAfterOwnEvents)));
    } else {
      tenant.postAfterOwnEvents(task);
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
