package io.defcon.demo.host.books;

import static io.defcon.demo.shared.EventTypes.END;
import static io.defcon.demo.shared.EventTypes.SIGNAL;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.PartNames.FORGED;
import static io.defcon.demo.shared.PartNames.LOOT;
import static io.defcon.demo.shared.PartNames.TYPE;

import io.defcon.Filter;
import io.defcon.Part;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;

/**
 * Counts what the rogue obtained, by going through its copies. The runtime's own count of
 * deliveries shows whether it kept any back. Written on one worker; read it while the runtime is
 * idle.
 */
public final class RogueCounter implements Tap {
  public static final Filter EVENTS = Filter.exists(LOOT).or(Filter.exists(FORGED));

  private long copies;
  private long ticks;
  private long trades;
  private long orders;
  private long names;
  private long signals;
  private long forgeries;

  @Override
  public void onEvent(Observation event) {
    if (!TappedEvents.party(event).equals(PartyDeployer.ROGUE)) {
      return;
    }
    boolean forged = TappedEvents.find(event, FORGED) != null;
    if (TappedEvents.find(event, LOOT) == null) {
      forgeries++;
      return;
    }
    copies++;
    if (forged) {
      return; // One of its own, come back to it.
    }
    switch (String.valueOf(TappedEvents.find(event, TYPE))) {
      case TICK -> ticks++;
      case TRADE -> trades++;
      case SIGNAL -> signals++;
      case END -> {}
      default -> orders++; // Every other kind of event is about some order or position.
    }
    for (Part part : event.parts()) {
      names +=
          part.data() instanceof String text && text.startsWith(PartyDeployer.TRADER_PREFIX)
              ? 1
              : 0;
    }
  }

  public DaySummary.Rogue result(UnitHandle.Counters counted, long forgeriesAccepted) {
    return new DaySummary.Rogue(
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
