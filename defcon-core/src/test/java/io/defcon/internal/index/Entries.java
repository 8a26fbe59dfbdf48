package io.defcon.internal.index;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.internal.access.Internals;
import io.defcon.internal.flow.Draft;
import io.defcon.internal.flow.Group;
import io.defcon.internal.flow.Groups;
import io.defcon.internal.flow.Round;
import io.defcon.internal.flow.Subscriber;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.selector.Plan;
import io.defcon.internal.spec.OptionData;
import java.util.ArrayList;
import java.util.List;

/** An index, and the rounds over it, without a runtime. */
public final class Entries {
  final Index index = new Index();
  private final List<Entry> accepted = new ArrayList<>();

  /** It keeps its own condition, since the index may swap the one that it is judged by. */
  public final class Entry extends Indexed {
    final Condition original;

    Entry(Reader reader, Condition condition) {
      super(reader, condition, new OptionData<>(), null);
      original = condition;
    }

    @Override
    protected void accept(Round round) {
      accepted.add(this);
    }

    @Override
    public String toString() {
      return original.toString();
    }
  }

  /** Takes no reader for a subscription that sees all. */
  public Entry add(Reader reader, Filter filter) {
    Entry entry = new Entry(reader, Internals.condition(filter));
    index.add(entry, Plan.of(entry.original));
    return entry;
  }

  public void remove(Entry entry) {
    index.remove(entry);
  }

  /** What the index finds. */
  List<Subscriber> proposed(Event event) {
    return Groups.flatten(index.search(roundOf(event)));
  }

  /** Those that a round hands the event to. */
  public List<Entry> receivers(Event event) {
    Round round = roundOf(event);
    Group found = index.search(round);
    accepted.clear();
    if (found != null) {
      round.run(found, () -> null);
    }
    return List.copyOf(accepted);
  }

  private Round roundOf(Event event) {
    Round round = new Round();
    round.begin((Draft) event, index.lastOrder());
    return round;
  }
}
