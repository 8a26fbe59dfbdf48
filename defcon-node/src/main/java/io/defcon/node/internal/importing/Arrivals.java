package io.defcon.node.internal.importing;

import static java.util.Objects.requireNonNull;

import io.defcon.Part;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.internal.transfer.SharedEvent;
import io.defcon.node.internal.context.Common;
import io.defcon.node.internal.history.Crossing;
import io.defcon.node.internal.history.Step;
import io.defcon.node.internal.record.Item;
import io.defcon.node.internal.rules.ImportRules;
import io.defcon.node.internal.trust.Peer;
import io.defcon.remote.node.Incident;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Makes a peer's states into events of this runtime, or merges them into those it has. */
public final class Arrivals {
  private final Common common;
  private final List<EventTransfer.Entrance> entrances;
  private final AtomicLong imported = new AtomicLong();

  public Arrivals(Common common) {
    this.common = common;
    entrances = common.peers().stream().map(peer -> common.border().entrance(peer.name)).toList();
  }

  /** Any thread. The states that have been given to the runtime. */
  long imported() {
    return imported.get();
  }

  public void admit(Peer sender, Item.State state, ImportRules rules) {
    EventTransfer.Entrance entrance = entrances.get(sender.index);
    Item.ClaimedStep last = state.steps().get(state.steps().size() - 1);
    Crossing crossing;
    int parts = last.added().size();
    if (!last.released()) {
      Step published = believe(state, last, Map.of(), rules);
      if (published.isEmpty()) {
        return;
      }
      crossing = begin(sender, state, published);
      entrance.publish(crossing.event);
    } else {
      Crossing known = common.crossings().find(sender, state.id(), state.home());
      crossing = known != null ? known : rebuild(sender, state, rules);
      Map<Integer, Part> live = Step.live(crossing.steps());
      parts += live.size();
      Step news = believe(state, last, live, rules);
      if (news.isEmpty()) {
        return;
      } else if (!Crossing.fits(crossing.steps(), news)) {
        common.incidents().lose(1, "An event of " + sender + " has too many parts or states.");
        return;
      }
      crossing.append(news); // First, or the exporter would send its parts back.
      entrance.release(crossing.event, deleted(news, live), news.added());
    }
    common.crossings().remember(crossing, state.bytes() + 4L * parts); // Each state is an array.
    imported.incrementAndGet();
  }

  private Crossing begin(Peer sender, Item.State state, Step published) {
    SharedEvent event = entrances.get(sender.index).create(published.added());
    Crossing crossing = Crossing.inward(sender, event, state.id(), state.home());
    if (!published.isEmpty()) {
      crossing.append(published);
    }
    event.note(crossing);
    return crossing;
  }

  /**
   * Its earlier states are not dispatched. They only keep those who matched from matching again.
   */
  private Crossing rebuild(Peer sender, Item.State state, ImportRules strict) {
    List<Item.ClaimedStep> past = state.steps().subList(0, state.steps().size() - 1);
    if (state.home() || !past.isEmpty()) {
      report(
          Incident.Kind.FORGOTTEN,
          sender
              + " changed an event that this node no longer has, so the change met only the parts"
              + " that had crossed. Unless the node has restarted, let it remember more.");
    }
    // A peer that retells this node's own endorsements has done nothing wrong.
    ImportRules rules = state.home() ? strict.unreported() : strict;
    Step published = Step.NOTHING;
    if (!past.isEmpty() && !past.get(0).released()) {
      published = believe(state, past.get(0), Map.of(), rules);
      past = past.subList(1, past.size());
    }
    Crossing crossing = begin(sender, state, published);
    Map<Integer, Part> live = Step.live(crossing.steps());
    for (Item.ClaimedStep claimed : past) {
      Step step = believe(state, claimed, live, rules);
      crossing.append(step);
      entrances.get(sender.index).recall(crossing.event, deleted(step, live), step.added());
      step.applyTo(live);
    }
    common.crossings().remember(crossing, 4L * past.size() * Crossing.MAX_PARTS);
    return crossing;
  }

  private Step believe(
      Item.State state, Item.ClaimedStep claimed, Map<Integer, Part> live, ImportRules rules) {
    List<Integer> deleted =
        claimed.deleted().isEmpty()
            ? List.of()
            : claimed.deleted().stream()
                .filter(
                    number -> {
                      Part part = live.get(number);
                      return part != null
                          && rules.mayDelete(part, Crossing.isHomes(number) != state.home());
                    })
                .toList();
    List<Part> added = new ArrayList<>(claimed.added().size());
    int[] numbers = new int[claimed.added().size()];
    for (Item.ClaimedPart part : claimed.added()) {
      Object value = part.value();
      if (value != null) { // Else it is set aside.
        numbers[added.size()] = part.number();
        added.add(rules.admit(part.name(), part.label(), value, part.privileges()));
      }
    }
    return new Step(
        claimed.released(),
        deleted,
        added,
        numbers.length == added.size() ? numbers : Arrays.copyOf(numbers, added.size()));
  }

  private static List<Part> deleted(Step step, Map<Integer, Part> live) {
    return step.deleted().stream().map(number -> requireNonNull(live.get(number))).toList();
  }

  private void report(Incident.Kind kind, String message) {
    common.incidents().report(kind, message);
  }
}
