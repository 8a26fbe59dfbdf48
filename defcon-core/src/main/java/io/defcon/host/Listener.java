package io.defcon.host;

import io.defcon.Limit;
import java.lang.System.Logger.Level;

/**
 * Hears what only the host may know. By default each report goes to the {@link System.Logger} named
 * {@code io.defcon}.
 *
 * <p>Methods are called on the thread where the thing happened, several at once, and must not
 * block. Text that comes from a unit is as secret as that unit's input label, and may hold any
 * character.
 */
public interface Listener {
  /** A unit has failed, and gets no more callbacks. */
  default void onFailure(UnitInfo unit, Throwable cause) {
    DefaultLog.write(Level.ERROR, unit + " failed", cause);
  }

  /** A handler, timer, tap or {@code onStop} threw. The unit goes on as if it had returned. */
  default void onException(UnitInfo unit, Throwable exception) {
    DefaultLog.write(Level.WARNING, unit + " threw an exception", exception);
  }

  /** A unit was refused something, whether or not it caught the exception. */
  default void onDenial(UnitInfo unit, String reason) {
    DefaultLog.write(Level.WARNING, unit + " was denied: " + reason, null);
  }

  /** A limit took effect. */
  default void onLimit(UnitInfo unit, Limit limit, String effect) {
    Level level = limit == Limit.INSTANCE_IDLE_TIME ? Level.DEBUG : Level.WARNING;
    DefaultLog.write(level, unit + " reached " + limit + ": " + effect, null);
  }

  /** A unit logged a line, or printed one from inside the sandbox. */
  default void onLog(UnitInfo unit, String line) {
    DefaultLog.write(Level.INFO, unit + ": " + line, null);
  }

  /**
   * That many reports of a deployment or port were held back by {@link Limit#REPORTS_PER_SECOND}.
   */
  default void onSuppressed(String deployment, long reports) {
    DefaultLog.write(Level.WARNING, deployment + ": " + reports + " more reports left out", null);
  }

  /**
   * The heap has run out, or is about to, and no limit has put that right. The runtime goes on, but
   * may lose events. Undeploy the likeliest deployment, or close the runtime.
   */
  default void onHeapFull(UnitInfo likeliest, String evidence) {
    DefaultLog.write(
        Level.ERROR, "The heap is full, most likely for " + likeliest + ": " + evidence, null);
  }

  /**
   * A unit or port will never get that many events that waited for it, because it failed or was cut
   * off; or a runaway's own are dropped. Those that its subscription chose to drop are not among
   * them.
   */
  default void onLost(UnitInfo receiver, long events, String why) {
    DefaultLog.write(Level.WARNING, receiver + " lost " + events + " events: " + why, null);
  }

  /**
   * Closing gave up, and dropped that many events. One that several workers or mailboxes had counts
   * for each.
   */
  default void onUndelivered(long events) {
    DefaultLog.write(Level.WARNING, events + " events were undelivered at close", null);
  }
}
