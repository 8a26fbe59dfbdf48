package io.defcon.internal.flow;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.filter.Condition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the instances of a managed subscription that get an event.
 *
 * <p>A candidate is the secrecy that an instance has beyond its owner's input label. Whether a
 * candidate gets the event must depend only on the parts that are visible at it.
 */
public final class ManagedRouting {
  private final Principal owner;
  private final @Nullable Label endorsers;
  private final Condition condition;
  private final Set<String> names = new HashSet<>();
  private final @Nullable Set<Tag> allowed;

  /** Routes for one subscription; {@code allowed}, if given, bounds the tags an instance gains. */
  public ManagedRouting(
      Principal owner, @Nullable Label endorsers, Condition condition, @Nullable Set<Tag> allowed) {
    this.owner = owner;
    this.endorsers = endorsers;
    this.condition = condition;
    this.allowed = allowed;
    condition.forEachPath(path -> Collections.addAll(names, path.whole(), path.head()));
  }

  /** The labels of the instances that get a round's state, in order. */
  public List<Labels> instancesFor(DeliveryRound round) {
    Labels base = owner.labels();
    List<Labels> instances = new ArrayList<>(1);
    for (Label added : route(round.state(), base.in(), true)) {
      Labels instance = base.instance(added);
      if (round.admits(Principal.narrow(instance.in(), endorsers))) {
        instances.add(instance);
      }
    }
    return instances;
  }

  /** The candidates that would get a state, with no report of a limit. */
  public List<Label> preview(EventParts state, Label ownerIn) {
    return route(state, ownerIn, false);
  }

  private List<Label> route(EventParts state, Label ownerIn, boolean reports) {
    Label base = Principal.narrow(ownerIn, endorsers);
    List<Label> targets = leastMatching(state, base, reports);
    for (int earlier = 0; earlier < state.revision() && !targets.isEmpty(); earlier++) {
      LabelIndex served =
          new LabelIndex(leastMatching(state.event().history().state(earlier), base, reports));
      targets.removeIf(served::reaches);
    }
    return targets;
  }

  /** Every least one: if the highest won, a secret part could silence a lower instance. */
  private List<Label> leastMatching(EventParts whole, Label base, boolean reports) {
    List<Label> matching = new ArrayList<>(1);
    Collection<Label> candidates = candidates(whole, base, reports);
    EventExcerpts excerpts =
        candidates.size() > LabelIndex.FEW && whole.shape instanceof WideShape
            ? new EventExcerpts(whole, names, label -> beyond(label, base))
            : null;
    for (Label candidate : candidates) {
      // Any candidate but the first shows a named part, so its excerpt is never wrongly empty.
      EventParts parts =
          excerpts == null || candidate.secrecy().isEmpty() ? whole : excerpts.at(candidate);
      if (parts.matches(condition, Labels.raise(base, candidate))
          && isCleared(candidate, clearedByParts(parts, base, candidate))) {
        matching.add(candidate);
        if (candidate.secrecy().isEmpty()) {
          break; // No other can be least.
        }
      }
    }
    if (matching.size() < 2) {
      return matching;
    }
    List<Label> least = new ArrayList<>(matching);
    LabelIndex all = new LabelIndex(matching);
    least.removeIf(
        high -> all.near(high).stream().anyMatch(low -> !low.equals(high) && low.canFlowTo(high)));
    return least;
  }

  private Collection<Label> candidates(EventParts parts, Label base, boolean reports) {
    List<Label> steps = new ArrayList<>(2);
    Label all = Label.PUBLIC;
    for (Column part : parts.shape.columns()) {
      if (names.contains(part.name)
          && parts.label(part).integrity().containsAll(base.integrity())) {
        Label step = beyond(parts.label(part), base);
        if (!step.secrecy().isEmpty()
            && (steps.size() > LabelIndex.FEW || !steps.contains(step))
            && (allowed == null || allowed.containsAll(step.secrecy()))) {
          steps.add(step);
          all = all.join(step);
        }
      }
    }
    if (steps.size() > LabelIndex.FEW) {
      steps = new ArrayList<>(new LinkedHashSet<>(steps));
    }
    // Parts that no instance could ever see must not count against the limit.
    Label clearable = clearedByParts(parts, base, all);
    steps.removeIf(step -> !isCleared(step, clearable));

    boolean tooMany = steps.size() > owner.quota.count(Limit.MANAGED_SECRECY_SETS);
    if (tooMany && reports) {
      owner.limitReached(
          Limit.MANAGED_SECRECY_SETS, "An event's secret parts were tried only one at a time.");
    } else if (!tooMany && steps.size() > 1) {
      return unions(steps);
    }
    steps.add(0, Label.PUBLIC);
    return steps;
  }

  private static Collection<Label> unions(List<Label> steps) {
    Set<Label> candidates = new LinkedHashSet<>(List.of(Label.PUBLIC));
    for (Label step : steps) {
      for (Label earlier : List.copyOf(candidates)) {
        candidates.add(earlier.join(step));
      }
    }
    return candidates;
  }

  /** The tags that the parts visible at a candidate clear, by carrying {@code ADD}. */
  private Label clearedByParts(EventParts parts, Label base, Label candidate) {
    Label cleared = Label.PUBLIC;
    if (isCleared(candidate, cleared)) {
      return cleared;
    }
    Label viewer = Labels.raise(base, candidate);
    for (Column part : parts.shape.columns()) {
      CarriedPrivilege carried = parts.carried(part.position);
      if (carried != null && parts.label(part).canFlowTo(viewer)) {
        cleared = clearWith(parts.label(part), carried, base, cleared);
      }
    }
    return cleared.secrecy().isEmpty() || isCleared(candidate, cleared)
        ? cleared
        : clearedInTurn(parts, base, viewer, cleared);
  }

  /** A part can clear more once a tag of its own has been cleared, and is tried again only then. */
  private Label clearedInTurn(EventParts parts, Label base, Label viewer, Label atFirst) {
    Map<Tag, List<Column>> waiting = new HashMap<>();
    for (Column part : parts.shape.columns()) {
      if (parts.carried(part.position) != null && parts.label(part).canFlowTo(viewer)) {
        for (Tag tag : parts.label(part).secrecy()) {
          waiting.computeIfAbsent(tag, any -> new ArrayList<>(1)).add(part);
        }
      }
    }
    Label cleared = atFirst;
    for (List<Tag> fresh = new ArrayList<>(atFirst.secrecy()); !fresh.isEmpty(); ) {
      Set<Column> again = new LinkedHashSet<>();
      fresh.forEach(tag -> again.addAll(requireNonNullElse(waiting.remove(tag), List.of())));
      fresh.clear();
      for (Column part : again) {
        CarriedPrivilege first = requireNonNull(parts.carried(part.position));
        cleared = clearWith(parts.label(part), first, base, cleared);
        for (CarriedPrivilege carried = first; carried != null; carried = carried.next()) {
          if (cleared.secrecy().contains(carried.tag())) {
            fresh.add(carried.tag());
          }
        }
      }
    }
    return cleared;
  }

  private Label clearWith(Label part, CarriedPrivilege first, Label base, Label before) {
    Label cleared = before;
    Set<Tag> secrecy = part.secrecy();
    Label extra = beyond(part, base);
    for (CarriedPrivilege carried = first; carried != null; carried = carried.next()) {
      // A part labelled t alone is addressed to those who can read t already.
      if (carried.privilege() == Privilege.ADD
          && !(secrecy.size() == 1 && secrecy.contains(carried.tag()))
          && isCleared(extra.minusSecrecy(carried.tag()), cleared)) {
        cleared = cleared.plusSecrecy(carried.tag());
      }
    }
    return cleared;
  }

  private boolean isCleared(Label candidate, Label byParts) {
    for (Tag tag : candidate.secrecy()) {
      if (!byParts.secrecy().contains(tag) && !owner.holds(tag, Privilege.ADD)) {
        return false;
      }
    }
    return true;
  }

  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  private static Label beyond(Label label, Label base) {
    Label extra = Label.PUBLIC;
    if (API.secrecy(label) == API.secrecy(base)) {
      return extra;
    }
    for (Tag tag : label.secrecy()) {
      extra = base.secrecy().contains(tag) ? extra : extra.plusSecrecy(tag);
    }
    return extra;
  }
}
