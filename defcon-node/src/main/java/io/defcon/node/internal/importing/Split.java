package io.defcon.node.internal.importing;

import io.defcon.Label;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.node.internal.record.Item;
import io.defcon.node.internal.rules.ImportRules;
import io.defcon.remote.trust.TagName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What of one state is delivered now, and what waits. A part that cannot be taken holds back the
 * parts that it can flow to and no others, or a secret part could silence a public one.
 *
 * @param now null if nothing can be delivered
 * @param delivered the places of the new parts that will then have been
 * @param obstacle null if nothing waits
 */
public record Split(Item.@Nullable State now, BitSet delivered, @Nullable Obstacle obstacle) {
  /**
   * Null for a state that can be delivered as it is.
   *
   * @param earlier the places of the new parts that an earlier try delivered
   * @param maxBytes the most that one receiver may be shown of a step, written out in full
   */
  public static @Nullable Split of(
      Item.State state, BitSet earlier, ImportRules rules, long maxBytes) {
    Map<Label, Obstacle> faults = Map.of();
    for (Item.ClaimedStep step : state.steps()) {
      faults = addFaults(faults, step, rules, maxBytes);
    }
    return faults.isEmpty() && earlier.isEmpty() ? null : divide(state, earlier, faults);
  }

  private static Map<Label, Obstacle> addFaults(
      Map<Label, Obstacle> known, Item.ClaimedStep step, ImportRules rules, long maxBytes) {
    Map<Label, Obstacle> faults = known;
    long bytes = 0;
    for (Item.ClaimedPart part : step.added()) {
      bytes += bytesOf(part, maxBytes);
      Obstacle obstacle = obstacleTo(part, rules);
      if (obstacle != null) {
        faults = faults.isEmpty() ? new LinkedHashMap<>() : faults;
        faults.putIfAbsent(part.label(), obstacle);
      }
    }
    if (bytes > maxBytes) {
      faults = new LinkedHashMap<>(faults);
      Map<Label, Long> sizes = new HashMap<>();
      step.added().forEach(part -> sizes.merge(part.label(), bytesOf(part, maxBytes), Long::sum));
      for (Label viewer : sizes.keySet()) {
        long shown = 0;
        for (Map.Entry<Label, Long> size : sizes.entrySet()) {
          shown += size.getKey().canFlowTo(viewer) ? size.getValue() : 0;
        }
        if (shown > maxBytes) {
          faults.putIfAbsent(viewer, Obstacle.TOO_LARGE);
        }
      }
    }
    return faults;
  }

  private static @Nullable Obstacle obstacleTo(Item.ClaimedPart part, ImportRules rules) {
    if (part.value() == null) {
      return Obstacle.UNKNOWN_TYPE;
    }
    TagName lapsed = rules.lapsedTag(part.label(), part.privileges());
    return lapsed == null ? null : Obstacle.lapsed(lapsed);
  }

  private static long bytesOf(Item.ClaimedPart part, long maxBytes) {
    Object value = part.value();
    return part.name().length()
        + (value == null ? 0 : Math.min(maxBytes + 1, TransferAccess.bytes(value)));
  }

  private static Split divide(Item.State state, BitSet earlier, Map<Label, Obstacle> faults) {
    Map<Label, Boolean> judged = new HashMap<>();
    Predicate<Item.ClaimedPart> waits =
        part ->
            judged.computeIfAbsent(
                part.label(), label -> faults.keySet().stream().anyMatch(f -> f.canFlowTo(label)));
    List<Item.ClaimedStep> steps = new ArrayList<>();
    Set<Integer> absent = new HashSet<>();
    for (Item.ClaimedStep past : state.steps().subList(0, state.steps().size() - 1)) {
      past.added().stream().filter(waits).forEach(part -> absent.add(part.number()));
      List<Item.ClaimedPart> present = past.added().stream().filter(waits.negate()).toList();
      steps.add(new Item.ClaimedStep(past.released(), past.deleted(), present));
    }
    Item.ClaimedStep last = state.steps().get(state.steps().size() - 1);
    List<Integer> deleted = last.deleted().stream().filter(one -> !absent.contains(one)).toList();
    List<Item.ClaimedPart> before = new ArrayList<>();
    List<Item.ClaimedPart> added = new ArrayList<>();
    BitSet delivered = new BitSet();
    for (int i = 0; i < last.added().size(); i++) {
      Item.ClaimedPart part = last.added().get(i);
      if (earlier.get(i) || !waits.test(part)) {
        (earlier.get(i) ? before : added).add(part);
        delivered.set(i);
      }
    }
    if (!before.isEmpty()) {
      // The rest comes as a release, so that nobody gets the event twice.
      steps.add(new Item.ClaimedStep(last.released(), List.of(), before));
    }
    steps.add(new Item.ClaimedStep(last.released() || !before.isEmpty(), deleted, added));
    boolean whole =
        delivered.cardinality() == last.added().size() && deleted.size() == last.deleted().size();
    return new Split(
        added.isEmpty() && deleted.isEmpty()
            ? null
            : new Item.State(state.id(), state.home(), steps, state.bytes()),
        delivered,
        whole ? null : faults.values().iterator().next());
  }
}
