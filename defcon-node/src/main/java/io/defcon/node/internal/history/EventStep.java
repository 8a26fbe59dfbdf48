package io.defcon.node.internal.history;

import io.defcon.Part;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What two nodes have told each other of one state of an event.
 *
 * @param released false for the event as it was published
 * @param deleted the numbers of the parts that went
 * @param added the parts that came
 * @param numbers theirs; only parts that cross are numbered, so these show nothing of the rest
 */
@SuppressWarnings("ArrayRecordComponent")
public // Never compared.
record EventStep(
    boolean released, List<Integer> deleted, List<? extends Part> added, int[] numbers) {
  /** The published state of an event of which nothing crossed. */
  public static final EventStep NOTHING = new EventStep(false, List.of(), List.of(), new int[0]);

  /** The parts that are left after these steps, by number. */
  public static Map<Integer, Part> live(List<EventStep> steps) {
    Map<Integer, Part> live = new HashMap<>();
    steps.forEach(step -> step.applyTo(live));
    return live;
  }

  public void applyTo(Map<Integer, Part> live) {
    deleted.forEach(live::remove);
    for (int i = 0; i < numbers.length; i++) {
      live.put(numbers[i], added.get(i));
    }
  }

  /** The same with only some of its parts. */
  public EventStep keeping(Predicate<Part> kept) {
    int[] places =
        IntStream.range(0, numbers.length).filter(i -> kept.test(added.get(i))).toArray();
    return new EventStep(
        released,
        deleted,
        IntStream.of(places).mapToObj(added::get).toList(),
        IntStream.of(places).map(i -> numbers[i]).toArray());
  }

  public boolean isEmpty() {
    return deleted.isEmpty() && added.isEmpty();
  }
}
