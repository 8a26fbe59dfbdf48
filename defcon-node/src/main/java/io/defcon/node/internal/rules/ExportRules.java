package io.defcon.node.internal.rules;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.internal.transfer.SharedEvent;
import io.defcon.node.internal.history.EventStep;
import io.defcon.node.internal.trust.Peer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Decides what one peer is told of one state of an event.
 *
 * <p>What becomes of a part depends only on parts that can flow to it. So a unit on the other node
 * learns nothing of parts that it may not see, whether those crossed or not.
 */
@SuppressWarnings("ReferenceEquality")
public // Parts are told apart by identity.
final class ExportRules {
  /** The numbers of the parts that the peer is to delete, and the parts that it is to add. */
  public record Change(List<Integer> deleted, List<? extends Part> added) {}

  private final PeerClearance clearance;
  private final Peer peer;
  private final long now;

  public ExportRules(PeerClearance clearance, Peer peer, long now) {
    this.clearance = clearance;
    this.peer = peer;
    this.now = now;
  }

  private boolean isCleared(Label label) {
    return clearance.covers(label, now);
  }

  /** For an event as it was published. */
  public Change published(SharedEvent event) {
    return new Change(
        List.of(), choose(event.state(0), label -> isChosen(event, 0, label) && isCleared(label)));
  }

  /** For a later state, given what the two nodes have told each other of the event so far. */
  public Change released(SharedEvent event, int revision, List<EventStep> past) {
    List<? extends Part> before = event.state(revision - 1);
    List<? extends Part> after = event.state(revision);
    Set<Part> gone = identities(without(before, after));
    List<Part> changed = without(after, before);
    changed.addAll(gone);

    List<Integer> deleted = new ArrayList<>();
    EventStep.live(past)
        .forEach(
            (number, part) -> {
              Label label = part.label();
              if (gone.contains(part)
                  && (isChosen(event, revision - 1, label) || isChosen(event, revision, label))
                  && isCleared(label)) {
                deleted.add(number);
              }
            });

    // Trust may have come since the last state. A secret release must not be what sends a part.
    List<? extends Part> crossed = past.stream().flatMap(step -> step.added().stream()).toList();
    List<? extends Part> added =
        choose(
            without(after, crossed),
            label ->
                changed.stream().anyMatch(part -> part.label().canFlowTo(label))
                    && isChosen(event, revision, label)
                    && isCleared(label));
    return new Change(deleted, added);
  }

  /** Earlier steps, to be told again: without the parts that the peer may no longer have. */
  public List<EventStep> retold(List<EventStep> past) {
    return past.isEmpty()
        ? past
        : past.stream().map(step -> step.keeping(part -> isCleared(part.label()))).toList();
  }

  /** The filter sees what a receiver at the part's own label would. */
  private boolean isChosen(SharedEvent event, int revision, Label label) {
    for (Filter filter : peer.exports) {
      if (event.matches(revision, filter, label)) {
        return true;
      }
    }
    return false;
  }

  /** Neighbours mostly have one label, which is judged once. */
  private static List<? extends Part> choose(List<? extends Part> parts, Predicate<Label> goes) {
    List<Part> chosen = new ArrayList<>(parts.size());
    Label last = null;
    boolean lastGoes = false;
    for (Part part : parts) {
      if (part.label() != last) {
        last = part.label();
        lastGoes = goes.test(last);
      }
      if (lastGoes) {
        chosen.add(part);
      }
    }
    return chosen.size() == parts.size() ? parts : chosen;
  }

  private static List<Part> without(List<? extends Part> parts, List<? extends Part> others) {
    List<Part> rest = new ArrayList<>(parts);
    rest.removeIf(identities(others)::contains);
    return rest;
  }

  private static Set<Part> identities(List<? extends Part> parts) {
    Set<Part> set = Collections.newSetFromMap(new IdentityHashMap<>());
    set.addAll(parts);
    return set;
  }
}
