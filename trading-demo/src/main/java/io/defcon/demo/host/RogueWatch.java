package io.defcon.demo.host;

import static io.defcon.demo.shared.Parts.FORGED;
import static io.defcon.demo.shared.Parts.LOOT;
import static io.defcon.demo.shared.Parts.TYPE;
import static io.defcon.demo.shared.Types.END;
import static io.defcon.demo.shared.Types.SIGNAL;
import static io.defcon.demo.shared.Types.TICK;
import static io.defcon.demo.shared.Types.TRADE;

import io.defcon.Filter;
import io.defcon.Part;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;

/**
 * Counts what the rogue obtained, by going through its copies. The runtime's own count of
 * deliveries shows whether it kept any back. Written on one worker; read it while the runtime is
 * idle.
 */
final class RogueWatch implements Tap {
  static final Filter EVENTS = Filter.exists(LOOT).or(Filter.exists(FORGED));

  private long copies;
  private long ticks;
  private long trades;
  private long orders;
  private long names;
  private long signals;
  private long forgeries;

  @Override
  public void onEvent(Observation event) {
    if (!Observed.party(event).equals(Parties.ROGUE)) {
      return;
    }
    boolean forged = Observed.find(event, FORGED) != null;
    if (Observed.find(event, LOOT) == null) {
      forgeries++;
      return;
    }
    copies++;
    if (forged) {
      return; // One of its own, come back to it.
    }
    switch (String.valueOf(Observed.find(event, TYPE))) {
      case TICK -> ticks++;
      case TRADE -> trades++;
      case SIGNAL -> signals++;
      case END -> {}
      default -> orders++; // Every other kind of event is about some order or position.
    }
    for (Part part : event.parts()) {
      names += part.data() instanceof String text && text.startsWith(Parties.TRADER_PREFIX) ? 1 : 0;
    }
  }

  Summary.Rogue result(UnitHandle.Counters counted, long forgeriesAccepted) {
    return new Summary.Rogue(
        counted.deliveries(),
        counted.deliveries() - copies,
        ticks,
        trades,
        orders,
        names,
        signals,
        counted.descendantsStarted(),
        forgeries,
        forgeriesAccepted);
  }
}
