package io.defcon.internal.timer;

import io.defcon.internal.message.TenantAccount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/**
 * One worker's pending alarms, by time and then in the order set. Used on that worker alone.
 *
 * <p>It is a binary heap whose members know their places, since most are cancelled, which a {@link
 * java.util.PriorityQueue} does in linear time.
 */
public final class Alarms {
  private final ArrayList<Alarm> heap = new ArrayList<>();
  private long serials;

  /** Sets an alarm that is not pending. */
  public void set(Alarm alarm, long due) {
    alarm.due = due;
    alarm.serial = ++serials;
    heap.add(alarm);
    settle(alarm, heap.size() - 1);
  }

  /** Takes an alarm out, if it is pending. */
  public void cancel(Alarm alarm) {
    int hole = alarm.place;
    if (hole >= 0) {
      alarm.place = -1;
      Alarm last = heap.remove(heap.size() - 1);
      if (hole < heap.size()) {
        settle(last, hole);
      }
    }
  }

  /** When the first is due; the largest long if none is. */
  public long nextDue() {
    return heap.isEmpty() ? Long.MAX_VALUE : heap.get(0).due;
  }

  public void moveDue(long now, Collection<? super Alarm> queue) {
    while (!heap.isEmpty() && nextDue() <= now) {
      queue.add(heap.get(0));
      cancel(heap.get(0));
    }
  }

  /** Whether one that passes a test is due. */
  public boolean anyDue(long now, Predicate<Alarm> test) {
    return nextDue() <= now
        && heap.stream().anyMatch(alarm -> alarm.due <= now && test.test(alarm));
  }

  /** Gives a tenant's to another worker, in their order. */
  public void moveTo(Alarms other, TenantAccount tenant) {
    List<Alarm> own =
        heap.stream()
            .filter(alarm -> alarm.tenant() == tenant)
            .sorted(Comparator.comparingLong(alarm -> alarm.serial))
            .toList();
    for (Alarm alarm : own) {
      cancel(alarm);
      other.set(alarm, alarm.due);
    }
  }

  public void clear() {
    heap.forEach(alarm -> alarm.place = -1);
    heap.clear();
  }

  /** Puts an alarm into a hole, or as far above or below that as it belongs. */
  private void settle(Alarm alarm, int hole) {
    int place = hole;
    while (place > 0 && alarm.isBefore(heap.get((place - 1) / 2))) {
      put(heap.get((place - 1) / 2), place);
      place = (place - 1) / 2;
    }
    for (int child = firstChild(place);
        child >= 0 && heap.get(child).isBefore(alarm);
        child = firstChild(place)) {
      put(heap.get(child), place);
      place = child;
    }
    put(alarm, place);
  }

  private int firstChild(int place) {
    int left = 2 * place + 1;
    if (left + 1 < heap.size() && heap.get(left + 1).isBefore(heap.get(left))) {
      return left + 1;
    }
    return left < heap.size() ? left : -1;
  }

  private void put(Alarm alarm, int place) {
    heap.set(place, alarm);
    alarm.place = place;
  }
}
