package io.defcon.demo.host.nodes;

import static io.defcon.demo.shared.EventTypes.ORDER;
import static io.defcon.demo.shared.EventTypes.SIGNAL;
import static io.defcon.demo.shared.EventTypes.STATEMENT;
import static io.defcon.demo.shared.PartNames.CASH;
import static io.defcon.demo.shared.PartNames.DIRECTION;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.POSITIONS;
import static io.defcon.demo.shared.PartNames.REF;
import static io.defcon.demo.shared.PartNames.TYPE;
import static io.defcon.demo.shared.PartNames.WARNINGS;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.demo.host.books.OrderLedger;
import io.defcon.demo.host.books.TappedEvents;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.host.Port;
import io.defcon.host.Tap;

/**
 * Tells the platform node's {@link OrderLedger} what it would have seen for itself on one node. The
 * platform needs none of this: it is how the demo checks the parties.
 */
record LedgerReporter(Port books) implements Tap {
  static final Filter EVENTS = Filter.in(TYPE, SIGNAL, ORDER, STATEMENT);

  @Override
  public void onEvent(Observation event) {
    String party = TappedEvents.party(event);
    if (party.startsWith(PartyDeployer.TRADER_PREFIX)) {
      switch (TappedEvents.get(event, TYPE, String.class)) {
        case SIGNAL -> report(SIGNAL, party, event, DIRECTION, NUMBER);
        case ORDER -> report(OrderLedger.PLACED, party, event, REF);
        default -> report(STATEMENT, party, event, POSITIONS, CASH, WARNINGS);
      }
    }
  }

  private void report(String type, String party, Observation event, String... parts) {
    Event report = books.createEvent().addPart(TYPE, type).addPart(NAME, party);
    for (String part : parts) {
      report.addPart(part, TappedEvents.get(event, part, Object.class));
    }
    books.publish(report);
  }
}
