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
public record DeliveredIds(Map<NodeId, List<RecordId>> bySender) {
  static final DeliveredIds NONE = new DeliveredIds(Map.of());
  private static final int MAX_EPOCHS = 64;

  public RecordId last(NodeId sender) {
    List<RecordId> ids = bySender.get(sender);
    return ids == null ? RecordId.NONE : ids.get(ids.size() - 1);
  }

  /** Whether the sender's records have got that far in that epoch, as far as is remembered. */
  public boolean covers(NodeId sender, RecordId id) {
    List<RecordId> ids = bySender.getOrDefault(sender, List.of());
    return ids.stream().anyMatch(one -> one.epoch() == id.epoch() && !id.isAfter(one))
        || (ids.size() == MAX_EPOCHS && id.epoch() < ids.get(0).epoch());
  }

  public DeliveredIds with(NodeId sender, RecordId id) {
    List<RecordId> ids = new ArrayList<>(bySender.getOrDefault(sender, List.of()));
    int place = ids.size();
    while (place > 0 && ids.get(place - 1).epoch() > id.epoch()) {
      place--;
    }
    if (place > 0 && ids.get(place - 1).epoch() == id.epoch()) {
      ids.set(place - 1, id.orLater(ids.get(place - 1)));
    } else {
      ids.add(place, id);
    }
    if (ids.size() > MAX_EPOCHS) {
      ids.remove(0);
    }
    Map<NodeId, List<RecordId>> all = new HashMap<>(bySender);
    all.put(sender, ids);
    return new DeliveredIds(all);
  }
}
