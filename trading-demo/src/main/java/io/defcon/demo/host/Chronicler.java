package io.defcon.demo.host;

import static io.defcon.demo.shared.Parts.DIRECTION;
import static io.defcon.demo.shared.Parts.FIRST_PRICE;
import static io.defcon.demo.shared.Parts.FORGED;
import static io.defcon.demo.shared.Parts.IDENTITY;
import static io.defcon.demo.shared.Parts.NUMBER;
import static io.defcon.demo.shared.Parts.PRICE;
import static io.defcon.demo.shared.Parts.SECOND_PRICE;
import static io.defcon.demo.shared.Parts.SYMBOL;
import static io.defcon.demo.shared.Parts.TYPE;
import static io.defcon.demo.shared.Types.SIGNAL;
import static io.defcon.demo.shared.Types.TICK;

import io.defcon.demo.chronicle.Chronicle;
import io.defcon.demo.chronicle.Chronicle.Band;
import io.defcon.demo.chronicle.Chronicle.Flow;
import io.defcon.demo.chronicle.Chronicle.Line;
import io.defcon.demo.chronicle.Chronicle.Role;
import io.defcon.demo.market.Moment;
import io.defcon.demo.market.Tick;
import io.defcon.host.Defcon;
import io.defcon.host.Tap;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/** A tap that keeps what the report needs, in memory that does not grow with the ticks. */
final class Chronicler implements Tap {
  final MarketTrace market;
  private final OrderWitness witness;
  private final List<Moment> times = new ArrayList<>();
  private final Map<Flow, Long> traffic = new HashMap<>();

  Chronicler(Defcon defcon, Settings settings, long ticks) {
    market = new MarketTrace(settings.pairs().get(0), ticks, settings.traders());
    witness = new OrderWitness(defcon);
  }

  /** On the feed's thread, since only the feed knows the market's time. */
  void onSend(long number, Tick tick) {
    if (market.stepOf(number) == times.size()) {
      times.add(tick.moment());
    } else {
      times.set(times.size() - 1, tick.moment());
    }
  }

  @Override
  public void onEvent(Observation event) {
    Role role = roleOf(event);
    if (role == Role.ROGUE || Observed.find(event, FORGED) != null) {
      return;
    }
    String type = Observed.find(event, TYPE) instanceof String text ? text : IDENTITY;
    witness.onEvent(type, event);
    traffic.merge(new Flow(role, type), 1L, Long::sum);
    if (role == Role.EXCHANGE && type.equals(TICK)) {
      market.onTick(
          Observed.get(event, NUMBER, Long.class),
          Observed.get(event, SYMBOL, String.class),
          Observed.get(event, PRICE, BigDecimal.class));
    } else if (type.equals(SIGNAL) && Observed.party(event).equals(Parties.FIRST_TRADER)) {
      market.onSignal(
          Observed.get(event, DIRECTION, Long.class) == 0,
          Observed.get(event, FIRST_PRICE, BigDecimal.class),
          Observed.get(event, SECOND_PRICE, BigDecimal.class));
    }
  }

  private static Role roleOf(Observation event) {
    String party = Observed.party(event);
    boolean descendant = !party.equals(event.publisher());
    return switch (party) {
      case Parties.FEED -> Role.FEED;
      case Parties.EXCHANGE -> Role.EXCHANGE;
      case Parties.BROKER -> descendant ? Role.CLERKS : Role.BROKER;
      case Parties.REGULATOR -> descendant ? Role.INSPECTORS : Role.REGULATOR;
      case Parties.ROGUE -> Role.ROGUE;
      default -> descendant ? Role.MONITORS : Role.TRADERS;
    };
  }

  Chronicle finish(Summary summary, Histogram tickToTrade, List<String> log) {
    market.finish();
    Map<String, String> shown = new LinkedHashMap<>();
    if (summary.strategy() != null) {
      shown.put(Parties.DESK, "your strategy");
    }
    shown.putIfAbsent(Parties.FIRST_TRADER, Parties.FIRST_TRADER);
    shown.merge(
        summary.best().trader(),
        summary.best().trader() + " (best)",
        (name, more) -> name + " (best)");
    shown.putIfAbsent(summary.worst().trader(), summary.worst().trader() + " (worst)");
    List<Line> profits = new ArrayList<>();
    shown.forEach((trader, name) -> profits.add(market.profit(trader, name)));
    return new Chronicle(
        times,
        market.prices(),
        market.spread(),
        profits,
        bands(tickToTrade),
        traffic,
        witness.story(),
        log);
  }

  private static List<Band> bands(Histogram nanos) {
    List<Band> bands = new ArrayList<>();
    long counted = 0;
    for (long top = 1_000; counted < nanos.getTotalCount(); top *= 2) {
      long upTo = nanos.getCountBetweenValues(0, top);
      if (upTo > 0) {
        bands.add(new Band(top, upTo - counted));
      }
      counted = upTo;
    }
    return bands;
  }
}
