package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Tag;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Cuts an event down to what matters at one secrecy, so that judging it at each of its many labels
 * does not go through all its parts each time. It decides nothing: the parts of an excerpt keep
 * their labels, and the caller judges it as it would the whole event.
 */
final class EventExcerpts {
  private final EventParts whole;
  private final Map<Label, List<Column>> named = new HashMap<>();
  private final LabelIndex secrecies;

  /** The parts that carry {@code ADD} for each tag. */
  private final Map<Tag, List<Column>> carriers = new HashMap<>();

  /** Takes the names that matter, and how to get the secrecy that counts from a part's label. */
  EventExcerpts(EventParts whole, Set<String> names, UnaryOperator<Label> secrecyOf) {
    this.whole = whole;
    for (Column column : whole.shape.columns()) {
      if (names.contains(column.name)) {
        named
            .computeIfAbsent(secrecyOf.apply(whole.label(column)), any -> new ArrayList<>(1))
            .add(column);
      }
      for (CarriedPrivilege one = whole.carried(column.position); one != null; one = one.next()) {
        if (one.privilege() == Privilege.ADD) {
          carriers.computeIfAbsent(one.tag(), any -> new ArrayList<>(1)).add(column);
        }
      }
    }
    secrecies = new LabelIndex(named.keySet());
  }

  /**
   * In their order: the named parts that have no other secrecy, and those that carry {@code ADD}
   * for one of its tags, with that privilege alone.
   */
  EventParts at(Label secrecy) {
    Map<Integer, @Nullable CarriedPrivilege> chosen = new TreeMap<>();
    for (Label other : secrecies.near(secrecy)) {
      if (other.canFlowTo(secrecy)) {
        requireNonNull(named.get(other)).forEach(column -> chosen.put(column.position, null));
      }
    }
    for (Tag tag : secrecy.secrecy()) {
      for (Column column : carriers.getOrDefault(tag, List.of())) {
        chosen.put(
            column.position, new CarriedPrivilege(tag, Privilege.ADD, chosen.get(column.position)));
      }
    }
    EventParts excerpt = new Draft(NoOwner.INSTANCE);
    for (Map.Entry<Integer, @Nullable CarriedPrivilege> part : chosen.entrySet()) {
      Column column = whole.shape.column(part.getKey());
      excerpt.append(
          new LabelledPart(
              column.name(), whole.label(column), whole.data(column), part.getValue()));
    }
    return excerpt;
  }
}
