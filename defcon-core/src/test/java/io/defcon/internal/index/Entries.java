package io.defcon.internal.index;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.internal.apidata.OptionData;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.filter.IndexPlan;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.Draft;
import io.defcon.internal.flow.Groups;
import io.defcon.internal.flow.LabelledSubscriber;
import io.defcon.internal.flow.SubscriberGroup;
import java.util.ArrayList;
import java.util.List;

/** An index, and the rounds over it, without a runtime. */
public final class Entries {
  final Index index = new Index();
  private final List<Entry> accepted = new ArrayList<>();

  /** It keeps its own condition, since the index may swap the one that it is judged by. */
  public final class Entry extends IndexedSubscriber {
    final Condition original;

    Entry(IndexedReader reader, Condition condition) {
      super(reader, condition, new OptionData<>(), null);
      original = condition;
    }

    @Override
    protected void accept(DeliveryRound round) {
      accepted.add(this);
    }

    @Override
    public String toString() {
      return original.toString();
    }
  }

  /** Takes no reader for a subscription that sees all. */
  public Entry add(IndexedReader reader, Filter filter) {
    Entry entry = new Entry(reader, API.condition(filter));
    index.add(entry, IndexPlan.of(entry.original), index.lastOrder() + 1);
    return entry;
  }

  public void remove(Entry entry) {
    index.remove(entry);
  }

  /** What the index finds. */
  List<LabelledSubscriber> proposed(Event event) {
    return Groups.flatten(index.search(roundOf(event)));
  }

  /** Those that a round hands the event to. */
  public List<Entry> receivers(Event event) {
    DeliveryRound round = roundOf(event);
    SubscriberGroup found = index.search(round);
    accepted.clear();
    if (found != null) {
      round.run(found, () -> null);
    }
    return List.copyOf(accepted);
  }

  private DeliveryRound roundOf(Event event) {
    DeliveryRound round = new DeliveryRound();
    round.begin((Draft) event, index.lastOrder());
    return round;
  }
}
