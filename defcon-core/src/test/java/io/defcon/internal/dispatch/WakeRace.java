package io.defcon.internal.dispatch;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.defcon.internal.queue.Backlog;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** An event comes as a worker goes to sleep. One of them must see the other, or it sleeps on. */
@JCStressTest
@Outcome(id = "true, false", expect = ACCEPTABLE, desc = "The sender sees the sleeper.")
@Outcome(
    id = {"false, true", "true, true"},
    expect = ACCEPTABLE,
    desc = "The worker sees the event.")
@State
public class WakeRace {
  private final WorkerInput intake = new WorkerInput(new Backlog(new Backlog.Total(1), 1, 1));

  @Actor
  public void send(ZZ_Result result) {
    intake.inbox.add("event");
    result.r1 = intake.sleeper != null;
  }

  @Actor
  public void sleep(ZZ_Result result) {
    intake.sleeper = Thread.currentThread();
    result.r2 = !intake.isEmpty();
  }
}
