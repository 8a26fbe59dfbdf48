package io.defcon.demo.host.recording;

import static io.defcon.demo.shared.EventTypes.EXPIRED;
import static io.defcon.demo.shared.EventTypes.FILL;
import static io.defcon.demo.shared.EventTypes.ORDER;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.PartNames.REF;
import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Tag;
import io.defcon.demo.host.books.TappedEvents;
import io.defcon.demo.host.recording.DayRecord.Scene;
import io.defcon.demo.host.recording.DayRecord.Sight;
import io.defcon.demo.host.recording.DayRecord.Sighting;
import io.defcon.demo.host.recording.DayRecord.Story;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.demo.shared.Side;
import io.defcon.host.Defcon;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks one order, and holds each of its parts against the labels that the parties then had. That
 * is the first to trade in the pool, or failing that the first to be filled at the exchange.
 */
final class OrderVisibility {
  private static final String TRADER = "Its trader";
  private static final String CLERK = "Its clerk";
  private static final String ROGUE = "Rogue";
  private static final String RIVAL = "The other trader";

  private final Defcon defcon;
  private final Map<Tag, Tap.Observation> open = new HashMap<>();
  private @Nullable Story story;
  private boolean done;

  OrderVisibility(Defcon defcon) {
    this.defcon = defcon;
  }

  @Nullable Story story() {
    return story;
  }

  void onEvent(String type, Tap.Observation event) {
    if (done) {
      return;
    }
    switch (type) {
      case ORDER -> open.put(TappedEvents.get(event, REF, Tag.class), event);
      case EXPIRED -> open.remove(TappedEvents.get(event, REF, Tag.class));
      case FILL -> {
        if (story == null) {
          story =
              tell(
                  TappedEvents.get(event, REF, Tag.class), null, "The fill at the exchange", event);
        }
      }
      case TRADE -> onTrade(event);
      default -> {}
    }
  }

  private void onTrade(Tap.Observation trade) {
    if (Stream.of(Side.values())
        .allMatch(side -> TappedEvents.find(trade, side.namePart()) != null)) {
      Story told =
          tell(
              TappedEvents.get(trade, Side.BUY.refPart(), Tag.class),
              TappedEvents.get(trade, Side.SELL.namePart(), String.class),
              "The trade in the pool",
              trade);
      if (told != null) {
        story = told;
        done = true;
        open.clear();
      }
    }
  }

  /** Null if the order's clerk has ended already, as it can when a worker lags. */
  private @Nullable Story tell(
      Tag ref, @Nullable String rival, String title, Tap.Observation result) {
    Map<String, UnitHandle> units = new HashMap<>();
    defcon.deployments().forEach(unit -> units.put(unit.name(), unit));
    Function<String, Label> labelOf = name -> requireNonNull(units.get(name)).inputLabel();
    Tap.Observation order = open.get(ref);
    Optional<Label> clerk =
        requireNonNull(units.get(PartyDeployer.BROKER)).descendants().stream()
            .map(UnitInfo::inputLabel)
            .filter(label -> label.secrecy().contains(ref))
            .findFirst();
    if (order == null || clerk.isEmpty()) {
      return null;
    }
    Map<String, Label> parties = new LinkedHashMap<>();
    parties.put(TRADER, labelOf.apply(order.publisher()));
    parties.put("Broker", labelOf.apply(PartyDeployer.BROKER));
    parties.put(CLERK, clerk.get());
    if (rival != null) {
      parties.put(RIVAL, labelOf.apply(rival));
    }
    parties.put("Regulator", labelOf.apply(PartyDeployer.REGULATOR));
    parties.put(ROGUE, labelOf.apply(PartyDeployer.ROGUE));
    return new Story(
        List.copyOf(parties.keySet()),
        List.of(
            scene("The order", order, TRADER, ref, parties),
            scene(title, result, "", ref, parties)));
  }

  private Scene scene(
      String title, Tap.Observation event, String author, Tag ref, Map<String, Label> parties) {
    Function<Tag, String> nameOf =
        tag ->
            tag.equals(ref)
                ? "this order"
                : defcon.nameOf(tag).equals(ORDER) ? "the other order" : defcon.nameOf(tag);
    List<Sighting> parts = new ArrayList<>();
    for (Part part : event.parts()) {
      List<Sight> sights = new ArrayList<>();
      parties.forEach((party, label) -> sights.add(sight(part, party, label, author)));
      parts.add(
          new Sighting(
              part.name(),
              part.data() instanceof Tag tag
                  ? "tag of " + nameOf.apply(tag)
                  : part.data().toString(),
              part.label().secrecy().stream().map(nameOf).sorted().toList(),
              part.label().integrity().stream().map(nameOf).sorted().toList(),
              sights));
    }
    return new Scene(title, parts);
  }

  /** All that the honest parties write about an order is endorsed, so the rest is the rogue's. */
  private static Sight sight(Part part, String party, Label label, String author) {
    if (part.label().integrity().isEmpty()) {
      return party.equals(ROGUE) ? Sight.WROTE : Sight.IGNORES;
    }
    return part.label().canFlowTo(label)
        ? Sight.READS
        : party.equals(author) ? Sight.WROTE : Sight.HIDDEN;
  }
}
