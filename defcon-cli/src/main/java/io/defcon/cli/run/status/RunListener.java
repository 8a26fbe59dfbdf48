package io.defcon.cli.run.status;

import static java.util.Objects.requireNonNull;

import io.defcon.ChildJvmEndedException;
import io.defcon.Limit;
import io.defcon.cli.plan.JvmPlan;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.CommandException;
import io.defcon.cli.text.Phrases;
import io.defcon.host.Listener;
import io.defcon.host.UnitInfo;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Prints what the runtime reports, and remembers whether any of it makes the run a failure. */
public final class RunListener implements Listener {

  private static final int MAX_CAUSES = 5;

  private final CommandConsole console;
  private final JvmPlan plan;
  private final HeapRescue rescue;
  private final AtomicLong lost = new AtomicLong();
  private volatile boolean failed;

  public RunListener(CommandConsole console, JvmPlan plan, HeapRescue rescue) {
    this.rescue = rescue;
    this.console = console;
    this.plan = plan;
  }

  /** Lost events outrank a unit that threw or failed, and anything that was refused. */
  public int exitCode() {
    return lost() > 0 ? RunShutdown.EXIT_LOST : failed ? RunShutdown.EXIT_FAILED : 0;
  }

  /** How many events that were accepted have been lost. */
  public long lost() {
    return lost.get();
  }

  public void lost(Object subject, long events, String why) {
    if (events > 0) {
      lost.addAndGet(events);
      String text = events + (events == 1 ? " event: " : " events: ") + why;
      console.message(
          List.of(subject + ": lost " + text),
          CommandConsole.document()
              .put("kind", "lost")
              .put("subject", subject.toString())
              .put("message", text)
              .put("events", events));
    }
  }

  public void markFailed() {
    failed = true;
  }

  public void fail(CommandException error) {
    failed = true;
    console.error(error);
  }

  @Override
  public void onFailure(UnitInfo unit, Throwable cause) {
    failed = true;
    console.message("failed", unit.toString(), Phrases.describe(cause) + keysFor(unit, cause));
  }

  /** The runtime's message names a JVM and a heap that the file may never mention. */
  private String keysFor(UnitInfo unit, Throwable cause) {
    JvmPlan.Placement placement = plan.placements().get(unit.deployment());
    boolean jvmEnded =
        Stream.iterate(cause, Objects::nonNull, Throwable::getCause)
            .limit(MAX_CAUSES)
            .anyMatch(ChildJvmEndedException.class::isInstance);
    if (placement == null || !jvmEnded) {
      return "";
    }
    return "; it holds "
        + Phrases.list(requireNonNull(plan.jvms().get(placement.jvm())))
        + ": 'heap-mib' adds to its heap, and 'apart-from' separates units";
  }

  @Override
  public void onException(UnitInfo unit, Throwable exception) {
    failed = true;
    console.message("exception", unit.toString(), Phrases.describe(exception));
  }

  @Override
  public void onDenial(UnitInfo unit, String reason) {
    console.message("denied", unit.toString(), reason);
  }

  @Override
  public void onLimit(UnitInfo unit, Limit limit, String effect) {

    // These two are the ordinary course of things.
    if (limit != Limit.INSTANCE_IDLE_TIME && limit != Limit.SOFT_BACKLOG) {
      console.message("limit", unit.toString(), Phrases.hyphenated(limit.name()) + ": " + effect);
    }
  }

  @Override
  public void onLog(UnitInfo unit, String line) {
    console.message("log", unit.toString(), line);
  }

  @Override
  public void onSuppressed(String deployment, long reports) {
    console.message("limit", deployment, reports + " more reports are left out");
  }

  @Override
  public void onHeapFull(UnitInfo likeliest, String evidence) {
    failed = true;
    rescue.heapFull(likeliest, evidence);
  }

  @Override
  public void onLost(UnitInfo receiver, long events, String why) {
    lost(receiver, events, why);
  }

  @Override
  public void onUndelivered(long events) {
    lost("defcon", events, "they were undelivered at the end");
  }
}
