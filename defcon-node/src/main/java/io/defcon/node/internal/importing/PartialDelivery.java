package io.defcon.node.internal.importing;

import io.defcon.Label;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.node.internal.record.RecordItem;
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
 * @param cause null if nothing waits
 */
public record PartialDelivery(
    RecordItem.@Nullable State now, BitSet delivered, @Nullable SetAsideCause cause) {
  /**
   * Null for a state that can be delivered as it is.
   *
   * @param earlier the places of the new parts that an earlier try delivered
   * @param maxBytes the most that one receiver may be shown of a step, written out in full
   */
  public static @Nullable PartialDelivery of(
      RecordItem.State state, BitSet earlier, ImportRules rules, long maxBytes) {
    Map<Label, SetAsideCause> faults = Map.of();
    for (RecordItem.ClaimedStep step : state.steps()) {
      faults = addFaults(faults, step, rules, maxBytes);
    }
    return faults.isEmpty() && earlier.isEmpty() ? null : divide(state, earlier, faults);
  }

  private static Map<Label, SetAsideCause> addFaults(
      Map<Label, SetAsideCause> known,
      RecordItem.ClaimedStep step,
      ImportRules rules,
      long maxBytes) {
    Map<Label, SetAsideCause> faults = known;
    long bytes = 0;
    for (RecordItem.ClaimedPart part : step.added()) {
      bytes += bytesOf(part, maxBytes);
      SetAsideCause cause = causeFor(part, rules);
      if (cause != null) {
        faults = faults.isEmpty() ? new LinkedHashMap<>() : faults;
        faults.putIfAbsent(part.label(), cause);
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
          faults.putIfAbsent(viewer, SetAsideCause.TOO_LARGE);
        }
      }
    }
    return faults;
  }

  private static @Nullable SetAsideCause causeFor(RecordItem.ClaimedPart part, ImportRules rules) {
    if (part.value() == null) {
      return SetAsideCause.UNKNOWN_TYPE;
    }
    TagName lapsed = rules.lapsedTag(part.label(), part.privileges());
    return lapsed == null ? null : SetAsideCause.lapsed(lapsed);
  }

  private static long bytesOf(RecordItem.ClaimedPart part, long maxBytes) {
    Object value = part.value();
    return part.name().length()
        + (value == null ? 0 : Math.min(maxBytes + 1, TransferAccess.bytes(value)));
  }

  private static PartialDelivery divide(
      RecordItem.State state, BitSet earlier, Map<Label, SetAsideCause> faults) {
    Map<Label, Boolean> judged = new HashMap<>();
    Predicate<RecordItem.ClaimedPart> waits =
        part ->
            judged.computeIfAbsent(
                part.label(), label -> faults.keySet().stream().anyMatch(f -> f.canFlowTo(label)));
    List<RecordItem.ClaimedStep> steps = new ArrayList<>();
    Set<Integer> absent = new HashSet<>();
    for (RecordItem.ClaimedStep past : state.steps().subList(0, state.steps().size() - 1)) {
      past.added().stream().filter(waits).forEach(part -> absent.add(part.number()));
      List<RecordItem.ClaimedPart> present = past.added().stream().filter(waits.negate()).toList();
      steps.add(new RecordItem.ClaimedStep(past.released(), past.deleted(), present));
    }
    RecordItem.ClaimedStep last = state.steps().get(state.steps().size() - 1);
    List<Integer> deleted = last.deleted().stream().filter(one -> !absent.contains(one)).toList();
    List<RecordItem.ClaimedPart> before = new ArrayList<>();
    List<RecordItem.ClaimedPart> added = new ArrayList<>();
    BitSet delivered = new BitSet();
    for (int i = 0; i < last.added().size(); i++) {
      RecordItem.ClaimedPart part = last.added().get(i);
      if (earlier.get(i) || !waits.test(part)) {
        (earlier.get(i) ? before : added).add(part);
        delivered.set(i);
      }
    }
    if (!before.isEmpty()) {
      // The rest comes as a release, so that nobody gets the event twice.
      steps.add(new RecordItem.ClaimedStep(last.released(), List.of(), before));
    }
    steps.add(new RecordItem.ClaimedStep(last.released() || !before.isEmpty(), deleted, added));
    boolean whole =
        delivered.cardinality() == last.added().size() && deleted.size() == last.deleted().size();
    return new PartialDelivery(
        added.isEmpty() && deleted.isEmpty()
            ? null
            : new RecordItem.State(state.id(), state.home(), steps, state.bytes()),
        delivered,
        whole ? null : faults.values().iterator().next());
  }
}
