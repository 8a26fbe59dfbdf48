package io.defcon.demo.host.recording;

import static io.defcon.demo.shared.EventTypes.SIGNAL;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.PartNames.DIRECTION;
import static io.defcon.demo.shared.PartNames.FIRST_PRICE;
import static io.defcon.demo.shared.PartNames.FORGED;
import static io.defcon.demo.shared.PartNames.IDENTITY;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.SECOND_PRICE;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;

import io.defcon.demo.host.books.DaySummary;
import io.defcon.demo.host.books.TappedEvents;
import io.defcon.demo.host.recording.DayRecord.Band;
import io.defcon.demo.host.recording.DayRecord.Flow;
import io.defcon.demo.host.recording.DayRecord.Line;
import io.defcon.demo.host.recording.DayRecord.Role;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.demo.host.setup.TradingSettings;
import io.defcon.demo.ticks.Moment;
import io.defcon.demo.ticks.Tick;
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
public final class DayRecorder implements Tap {
  public final MarketSampler market;
  private final OrderVisibility visibility;
  private final List<Moment> times = new ArrayList<>();
  private final Map<Flow, Long> traffic = new HashMap<>();

  public DayRecorder(Defcon defcon, TradingSettings settings, long ticks) {
    market = new MarketSampler(settings.pairs().get(0), ticks, settings.traders());
    visibility = new OrderVisibility(defcon);
  }

  /** On the feed's thread, since only the feed knows the market's time. */
  public void onSend(long number, Tick tick) {
    if (market.stepOf(number) == times.size()) {
      times.add(tick.moment());
    } else {
      times.set(times.size() - 1, tick.moment());
    }
  }

  @Override
  public void onEvent(Observation event) {
    Role role = roleOf(event);
    if (role == Role.ROGUE || TappedEvents.find(event, FORGED) != null) {
      return;
    }
    String type = TappedEvents.find(event, TYPE) instanceof String text ? text : IDENTITY;
    visibility.onEvent(type, event);
    traffic.merge(new Flow(role, type), 1L, Long::sum);
    if (role == Role.EXCHANGE && type.equals(TICK)) {
      market.onTick(
          TappedEvents.get(event, NUMBER, Long.class),
          TappedEvents.get(event, SYMBOL, String.class),
          TappedEvents.get(event, PRICE, BigDecimal.class));
    } else if (type.equals(SIGNAL)
        && TappedEvents.party(event).equals(PartyDeployer.FIRST_TRADER)) {
      market.onSignal(
          TappedEvents.get(event, DIRECTION, Long.class) == 0,
          TappedEvents.get(event, FIRST_PRICE, BigDecimal.class),
          TappedEvents.get(event, SECOND_PRICE, BigDecimal.class));
    }
  }

  private static Role roleOf(Observation event) {
    String party = TappedEvents.party(event);
    boolean descendant = !party.equals(event.publisher());
    return switch (party) {
      case PartyDeployer.FEED -> Role.FEED;
      case PartyDeployer.EXCHANGE -> Role.EXCHANGE;
      case PartyDeployer.BROKER -> descendant ? Role.CLERKS : Role.BROKER;
      case PartyDeployer.REGULATOR -> descendant ? Role.INSPECTORS : Role.REGULATOR;
      case PartyDeployer.ROGUE -> Role.ROGUE;
      default -> descendant ? Role.MONITORS : Role.TRADERS;
    };
  }

  public DayRecord finish(DaySummary summary, Histogram tickToTrade, List<String> log) {
    market.finish();
    Map<String, String> shown = new LinkedHashMap<>();
    if (summary.strategy() != null) {
      shown.put(PartyDeployer.DESK, "your strategy");
    }
    shown.putIfAbsent(PartyDeployer.FIRST_TRADER, PartyDeployer.FIRST_TRADER);
    shown.merge(
        summary.best().trader(),
        summary.best().trader() + " (best)",
        (name, more) -> name + " (best)");
    shown.putIfAbsent(summary.worst().trader(), summary.worst().trader() + " (worst)");
    List<Line> profits = new ArrayList<>();
    shown.forEach((trader, name) -> profits.add(market.profit(trader, name)));
    return new DayRecord(
        times,
        market.prices(),
        market.spread(),
        profits,
        bands(tickToTrade),
        traffic,
        visibility.story(),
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
