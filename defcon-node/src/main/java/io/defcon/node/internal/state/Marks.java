package io.defcon.node.internal.state;

import io.defcon.remote.trust.NodeId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The last record that was delivered of each sender, in each of its latest epochs. The older ones
 * tell a replay from a record that never had its turn.
 *
 * @param bySender oldest first
 */
public record Marks(Map<NodeId, List<Mark>> bySender) {
  static final Marks NONE = new Marks(Map.of());
  private static final int MAX_EPOCHS = 64;

  public Mark last(NodeId sender) {
    List<Mark> marks = bySender.get(sender);
    return marks == null ? Mark.NONE : marks.get(marks.size() - 1);
  }

  /** Whether the sender's records have got that far in that epoch, as far as is remembered. */
  public boolean covers(NodeId sender, Mark mark) {
    List<Mark> marks = bySender.getOrDefault(sender, List.of());
    return marks.stream().anyMatch(one -> one.epoch() == mark.epoch() && !mark.isAfter(one))
        || (marks.size() == MAX_EPOCHS && mark.epoch() < marks.get(0).epoch());
  }

  public Marks with(NodeId sender, Mark mark) {
    List<Mark> marks = new ArrayList<>(bySender.getOrDefault(sender, List.of()));
    int place = marks.size();
    while (place > 0 && marks.get(place - 1).epoch() > mark.epoch()) {
      place--;
    }
    if (place > 0 && marks.get(place - 1).epoch() == mark.epoch()) {
      marks.set(place - 1, mark.orLater(marks.get(place - 1)));
    } else {
      marks.add(place, mark);
    }
    if (marks.size() > MAX_EPOCHS) {
      marks.remove(0);
    }
    Map<NodeId, List<Mark>> all = new HashMap<>(bySender);
    all.put(sender, marks);
    return new Marks(all);
  }
}
