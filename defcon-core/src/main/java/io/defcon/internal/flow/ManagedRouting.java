package io.defcon.internal.flow;

import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.access.Internals;
import io.defcon.internal.selector.Condition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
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
  public List<Labels> instancesFor(Round round) {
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
  public List<Label> preview(Parts state, Label ownerIn) {
    return route(state, ownerIn, false);
  }

  private List<Label> route(Parts state, Label ownerIn, boolean reports) {
    Label base = Principal.narrow(ownerIn, endorsers);
    List<Label> targets = leastMatching(state, base, reports);
    for (int earlier = 0; earlier < state.revision() && !targets.isEmpty(); earlier++) {
      for (Label served : leastMatching(state.event().history().state(earlier), base, reports)) {
        targets.removeIf(served::canFlowTo);
      }
    }
    return targets;
  }

  /** Every least one: if the highest won, a secret part could silence a lower instance. */
  private List<Label> leastMatching(Parts parts, Label base, boolean reports) {
    List<Label> matching = new ArrayList<>(1);
    for (Label candidate : candidates(parts, base, reports)) {
      if (parts.matches(condition, Labels.raise(base, candidate))
          && isCleared(candidate, clearedByParts(parts, base, candidate))) {
        matching.add(candidate);
      }
    }
    if (matching.size() < 2) {
      return matching;
    }
    List<Label> least = new ArrayList<>(matching);
    least.removeIf(
        high -> matching.stream().anyMatch(low -> !low.equals(high) && low.canFlowTo(high)));
    return least;
  }

  private Collection<Label> candidates(Parts parts, Label base, boolean reports) {
    List<Label> steps = new ArrayList<>(2);
    Label all = Label.PUBLIC;
    for (Column part : parts.shape.columns()) {
      if (names.contains(part.name)
          && parts.label(part).integrity().containsAll(base.integrity())) {
        Label step = beyond(parts.label(part), base);
        if (!step.secrecy().isEmpty()
            && !steps.contains(step)
            && (allowed == null || allowed.containsAll(step.secrecy()))) {
          steps.add(step);
          all = all.join(step);
        }
      }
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
  private Label clearedByParts(Parts parts, Label base, Label candidate) {
    Label cleared = Label.PUBLIC;
    if (isCleared(candidate, cleared)) {
      return cleared;
    }
    Label viewer = Labels.raise(base, candidate);
    Label before;
    do {
      before = cleared;
      for (Column part : parts.shape.columns()) {
        Carried carried = parts.carried(part.position);
        if (carried != null && parts.label(part).canFlowTo(viewer)) {
          cleared = clearWith(parts.label(part), carried, base, cleared);
        }
      }
    } while (!cleared.canFlowTo(before) && !candidate.canFlowTo(cleared));
    return cleared;
  }

  private Label clearWith(Label part, Carried first, Label base, Label before) {
    Label cleared = before;
    Set<Tag> secrecy = part.secrecy();
    for (Carried carried = first; carried != null; carried = carried.next()) {
      // A part labelled t alone is addressed to those who can read t already.
      if (carried.privilege() == Privilege.ADD
          && !(secrecy.size() == 1 && secrecy.contains(carried.tag()))
          && isCleared(beyond(part, base).minusSecrecy(carried.tag()), cleared)) {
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
    if (Internals.secrecy(label) == Internals.secrecy(base)) {
      return extra;
    }
    for (Tag tag : label.secrecy()) {
      extra = base.secrecy().contains(tag) ? extra : extra.plusSecrecy(tag);
    }
    return extra;
  }
}
