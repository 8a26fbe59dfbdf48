package io.defcon.node.internal.history;

import io.defcon.Part;
import io.defcon.internal.transfer.SharedEvent;
import io.defcon.node.internal.trust.Peer;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One event, as this node and one peer share it. Thread-safe. */
public final class CrossedEvent {
  public static final int MAX_STEPS = 256;
  public static final int MAX_PARTS = 4_096;

  public final Peer peer;
  public final SharedEvent event;

  /** Counted for this peer alone, by the node where the event was published. */
  public final long id;

  /** Whether that is this node. */
  public final boolean home;

  /** Whether the event was made from the peer's records. Its states then go to no other node. */
  public final boolean imported;

  /** The same event, as it is shared with another peer. */
  final @Nullable CrossedEvent other;

  private volatile List<EventStep> steps = List.of();

  /** About the bytes that it keeps alive. Guarded by {@link CrossedEventCache}. */
  long weight;

  private CrossedEvent(
      Peer peer,
      SharedEvent event,
      long id,
      boolean home,
      boolean imported,
      @Nullable CrossedEvent other) {
    this.peer = peer;
    this.event = event;
    this.id = id;
    this.home = home;
    this.imported = imported;
    this.other = other;
  }

  /** For an event that was published here. */
  public static CrossedEvent outward(Peer peer, SharedEvent event, long id) {
    return new CrossedEvent(peer, event, id, true, false, of(event));
  }

  /** For an event that has just been made from a record. */
  public static CrossedEvent inward(Peer peer, SharedEvent event, long id, boolean home) {
    return new CrossedEvent(peer, event, id, home, true, null);
  }

  /** The one for the latest peer that the event crossed to or from. */
  public static @Nullable CrossedEvent of(SharedEvent event) {
    return (CrossedEvent) event.noted();
  }

  /** The one to this peer. */
  @SuppressWarnings("ReferenceEquality") // There is one object for each.
  public static @Nullable CrossedEvent of(SharedEvent event, Peer peer) {
    CrossedEvent crossed = of(event);
    while (crossed != null && crossed.peer != peer) {
      crossed = crossed.other;
    }
    return crossed;
  }

  /** Whether one more step would keep within the limits. */
  public static boolean fits(List<EventStep> past, EventStep next) {
    int parts = next.added().size();
    for (EventStep step : past) {
      parts += step.added().size();
    }
    return past.size() < MAX_STEPS && parts <= MAX_PARTS;
  }

  /** What both sides have said, oldest first. */
  public List<EventStep> steps() {
    return steps;
  }

  public synchronized void append(EventStep step) {
    steps =
        steps.isEmpty() ? List.of(step) : Stream.concat(steps.stream(), Stream.of(step)).toList();
  }

  /** Both sides may add parts at once, so the home's have even numbers and the other's odd. */
  public static boolean isHomes(int number) {
    return number % 2 == 0;
  }

  /** Numbers the added parts from an even base, after any that this side has numbered from it. */
  public EventStep number(
      int base, boolean released, List<Integer> deleted, List<? extends Part> added) {
    int next = base + (home ? 0 : 1);
    for (EventStep step : steps) {
      for (int number : step.numbers()) {
        if (number >= next && number - base < 2 * MAX_PARTS && isHomes(number) == home) {
          next = number + 2;
        }
      }
    }
    int[] numbers = new int[added.size()];
    for (int i = 0; i < numbers.length; i++) {
      numbers[i] = next + 2 * i;
    }
    return new EventStep(released, deleted, added, numbers);
  }
}
