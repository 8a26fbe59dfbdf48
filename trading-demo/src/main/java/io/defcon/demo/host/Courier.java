package io.defcon.demo.host;

import static io.defcon.demo.shared.Parts.CASH;
import static io.defcon.demo.shared.Parts.DIRECTION;
import static io.defcon.demo.shared.Parts.NAME;
import static io.defcon.demo.shared.Parts.NUMBER;
import static io.defcon.demo.shared.Parts.POSITIONS;
import static io.defcon.demo.shared.Parts.REF;
import static io.defcon.demo.shared.Parts.TYPE;
import static io.defcon.demo.shared.Parts.WARNINGS;
import static io.defcon.demo.shared.Types.ORDER;
import static io.defcon.demo.shared.Types.SIGNAL;
import static io.defcon.demo.shared.Types.STATEMENT;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.host.Port;
import io.defcon.host.Tap;

/**
 * Tells the hub's {@link Ledger} what it would have seen for itself on one node. The platform needs
 * none of this: it is how the demo checks the parties.
 */
record Courier(Port books) implements Tap {
  static final Filter EVENTS = Filter.in(TYPE, SIGNAL, ORDER, STATEMENT);

  @Override
  public void onEvent(Observation event) {
    String party = Observed.party(event);
    if (party.startsWith(Parties.TRADER_PREFIX)) {
      switch (Observed.get(event, TYPE, String.class)) {
        case SIGNAL -> report(SIGNAL, party, event, DIRECTION, NUMBER);
        case ORDER -> report(Ledger.PLACED, party, event, REF);
        default -> report(STATEMENT, party, event, POSITIONS, CASH, WARNINGS);
      }
    }
  }

  private void report(String type, String party, Observation event, String... parts) {
    Event report = books.createEvent().addPart(TYPE, type).addPart(NAME, party);
    for (String part : parts) {
      report.addPart(part, Observed.get(event, part, Object.class));
    }
    books.publish(report);
  }
}
