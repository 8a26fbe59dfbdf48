package com.acme;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Endorses each order that is within its client's limits. The venue takes nothing else. */
public class RiskGate implements Unit {
  private static final Set<String> PARTS = Set.of("type", "symbol", "quantity");

  private final Map<String, Long> used = new HashMap<>();

  @Override
  public void start(UnitContext context) {
    Map<?, ?> clients = context.config("clients", Map.class);
    // Only a client can endorse with its tag, so the label says whose order it is.
    clients.forEach(
        (name, tag) ->
            context.subscribe(
                Filter.eq("type", "order"),
                SubscriptionOptions.defaults().endorsedBy((Tag) tag).asPublished(),
                order -> check(context, (String) name, (Tag) tag, order)));
  }

  private void check(UnitContext context, String client, Tag tag, Event order) {
    long left = context.config("shares-per-client", Long.class) - used.getOrDefault(client, 0L);
    Event answer = context.createEvent();
    if (!isPlain(order, tag)) {
      answer.addSecretPart("rejected", "malformed", tag);
    } else if (order.getLong("quantity") > left) {
      answer.addSecretPart("rejected", "only " + left + " shares are left", tag);
    } else {
      used.merge(client, order.getLong("quantity"), Long::sum);
      // The copies keep the client's secrecy, and take the gate's endorsement.
      answer.addVisibleParts(order);
    }
    context.publish(answer.addSecretPart("client", client, tag));
  }

  /** One version of each part and no others, so that the venue reads just what was checked. */
  private static boolean isPlain(Event order, Tag tag) {
    return Set.copyOf(order.partNames()).equals(PARTS)
        && PARTS.stream()
            .map(order::readPart)
            .allMatch(all -> all.size() == 1 && all.get(0).label().secrecy().equals(Set.of(tag)))
        && order.readPart("symbol").get(0).data() instanceof String
        && order.readPart("quantity").get(0).data() instanceof Long quantity
        && quantity > 0;
  }
}
