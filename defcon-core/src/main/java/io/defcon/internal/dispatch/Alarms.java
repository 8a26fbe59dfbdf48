package io.defcon.internal.dispatch;

import java.util.Collection;
import java.util.NavigableSet;
import java.util.TreeSet;

/** One worker's pending alarms, by time and then in the order set. Used on that worker alone. */
public final class Alarms {
  private final NavigableSet<Alarm> pending =
      new TreeSet<>(
          (a, b) -> a.due != b.due ? Long.compare(a.due, b.due) : Long.compare(a.serial, b.serial));
  private long serials;

  /** Sets an alarm that is not pending. */
  public void set(Alarm alarm, long due) {
    alarm.due = due;
    alarm.serial = ++serials;
    pending.add(alarm);
  }

  /** Takes an alarm out, if it is pending. */
  public void cancel(Alarm alarm) {
    pending.remove(alarm);
  }

  /** When the first is due; the largest long if none is. */
  long nextDue() {
    return pending.isEmpty() ? Long.MAX_VALUE : pending.first().due;
  }

  void moveDue(long now, Collection<? super Alarm> queue) {
    while (nextDue() <= now) {
      queue.add(pending.pollFirst());
    }
  }

  void clear() {
    pending.clear();
  }
}
