package io.defcon.remote.node;

import io.defcon.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What two nodes have told each other of one state of an event.
 *
 * @param released false for the event as it was published
 * @param deleted the numbers of the parts that went
 * @param added the parts that came
 */
record Step(boolean released, List<Integer> deleted, List<Numbered> added) {
  /** Only the parts that cross are numbered, so the numbers show nothing of the rest. */
  record Numbered(int number, Part part) {}

  /** The parts that are left after these steps, by number. */
  static Map<Integer, Part> live(List<Step> steps) {
    Map<Integer, Part> live = new HashMap<>();
    steps.forEach(step -> step.applyTo(live));
    return live;
  }

  void applyTo(Map<Integer, Part> live) {
    deleted.forEach(live::remove);
    added.forEach(one -> live.put(one.number, one.part));
  }

  List<Part> parts() {
    List<Part> parts = new ArrayList<>(added.size());
    added.forEach(one -> parts.add(one.part));
    return parts;
  }

  boolean isEmpty() {
    return deleted.isEmpty() && added.isEmpty();
  }
}
