package io.defcon.node.internal.importing;

import static java.util.Objects.requireNonNull;

import io.defcon.Part;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.internal.transfer.SharedEvent;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.history.CrossedEvent;
import io.defcon.node.internal.history.EventStep;
import io.defcon.node.internal.record.RecordItem;
import io.defcon.node.internal.rules.ImportRules;
import io.defcon.node.internal.trust.Peer;
import io.defcon.remote.node.Incident;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** Makes a peer's states into events of this runtime, or merges them into those it has. */
public final class EventMerger {
  private final NodeContext node;
  private final List<EventTransfer.Entrance> entrances;
  private final AtomicLong imported = new AtomicLong();

  public EventMerger(NodeContext node) {
    this.node = node;
    entrances = node.peers().stream().map(peer -> node.transfer().entrance(peer.name)).toList();
  }

  /** Any thread. The states that have been given to the runtime. */
  long imported() {
    return imported.get();
  }

  public void admit(Peer sender, RecordItem.State state, ImportRules rules) {
    EventTransfer.Entrance entrance = entrances.get(sender.index);
    RecordItem.ClaimedStep last = state.steps().get(state.steps().size() - 1);
    CrossedEvent crossed;
    int parts = last.added().size();
    if (!last.released()) {
      EventStep published = believe(state, last, Map.of(), rules);
      if (published.isEmpty()) {
        return;
      }
      crossed = begin(sender, state, published);
      entrance.publish(crossed.event);
    } else {
      CrossedEvent known = node.crossedEvents().find(sender, state.id(), state.home());
      crossed = known != null ? known : rebuild(sender, state, rules);
      Map<Integer, Part> live = EventStep.live(crossed.steps());
      parts += live.size();
      EventStep news = believe(state, last, live, rules);
      if (news.isEmpty()) {
        return;
      } else if (!CrossedEvent.fits(crossed.steps(), news)) {
        node.incidents().lose(1, "An event of " + sender + " has too many parts or states.");
        return;
      }
      crossed.append(news); // First, or the exporter would send its parts back.
      entrance.release(crossed.event, deleted(news, live), news.added());
    }
    node.crossedEvents().remember(crossed, state.bytes() + 4L * parts); // Each state is an array.
    imported.incrementAndGet();
  }

  private CrossedEvent begin(Peer sender, RecordItem.State state, EventStep published) {
    SharedEvent event = entrances.get(sender.index).create(published.added());
    CrossedEvent crossed = CrossedEvent.inward(sender, event, state.id(), state.home());
    if (!published.isEmpty()) {
      crossed.append(published);
    }
    event.note(crossed);
    return crossed;
  }

  /**
   * Its earlier states are not dispatched. They only keep those who matched from matching again.
   */
  private CrossedEvent rebuild(Peer sender, RecordItem.State state, ImportRules strict) {
    List<RecordItem.ClaimedStep> past = state.steps().subList(0, state.steps().size() - 1);
    if (state.home() || !past.isEmpty()) {
      report(
          Incident.Kind.FORGOTTEN,
          sender
              + " changed an event that this node no longer has, so the change met only the parts"
              + " that had crossed. Unless the node has restarted, let it remember more.");
    }
    // A peer that retells this node's own endorsements has done nothing wrong.
    ImportRules rules = state.home() ? strict.unreported() : strict;
    EventStep published = EventStep.NOTHING;
    if (!past.isEmpty() && !past.get(0).released()) {
      published = believe(state, past.get(0), Map.of(), rules);
      past = past.subList(1, past.size());
    }
    CrossedEvent crossed = begin(sender, state, published);
    Map<Integer, Part> live = EventStep.live(crossed.steps());
    for (RecordItem.ClaimedStep claimed : past) {
      EventStep step = believe(state, claimed, live, rules);
      crossed.append(step);
      entrances.get(sender.index).recall(crossed.event, deleted(step, live), step.added());
      step.applyTo(live);
    }
    node.crossedEvents().remember(crossed, 4L * past.size() * CrossedEvent.MAX_PARTS);
    return crossed;
  }

  private EventStep believe(
      RecordItem.State state,
      RecordItem.ClaimedStep claimed,
      Map<Integer, Part> live,
      ImportRules rules) {
    List<Integer> deleted =
        claimed.deleted().isEmpty()
            ? List.of()
            : claimed.deleted().stream()
                .filter(
                    number -> {
                      Part part = live.get(number);
                      return part != null
                          && rules.mayDelete(part, CrossedEvent.isHomes(number) != state.home());
                    })
                .toList();
    List<Part> added = new ArrayList<>(claimed.added().size());
    int[] numbers = new int[claimed.added().size()];
    for (RecordItem.ClaimedPart part : claimed.added()) {
      Object value = part.value();
      if (value != null) { // Else it is set aside.
        numbers[added.size()] = part.number();
        added.add(rules.admit(part.name(), part.label(), value, part.privileges()));
      }
    }
    return new EventStep(
        claimed.released(),
        deleted,
        added,
        numbers.length == added.size() ? numbers : Arrays.copyOf(numbers, added.size()));
  }

  private static List<Part> deleted(EventStep step, Map<Integer, Part> live) {
    return step.deleted().stream().map(number -> requireNonNull(live.get(number))).toList();
  }

  private void report(Incident.Kind kind, String message) {
    node.incidents().report(kind, message);
  }
}
