package io.defcon.demo.trader;

import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.Privilege.ADD;
import static io.defcon.demo.shared.EventTypes.END;
import static io.defcon.demo.shared.EventTypes.SIGNAL;
import static io.defcon.demo.shared.EventTypes.WARNING;
import static io.defcon.demo.shared.PartNames.DIRECTION;
import static io.defcon.demo.shared.PartNames.FIRST_PRICE;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.OWNER;
import static io.defcon.demo.shared.PartNames.PAIR_MONITOR;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static io.defcon.demo.shared.PartNames.SECOND_PRICE;
import static io.defcon.demo.shared.PartNames.STRATEGY;
import static io.defcon.demo.shared.PartNames.TYPE;
import static io.defcon.demo.shared.PartNames.WATCH;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Strategy;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** Steps 1 and 4: starts a monitor that only it can hear, and turns its signals into positions. */
public final class Trader implements Unit {
  @Override
  public void start(UnitContext context) {
    Platform platform = context.config(PLATFORM, Platform.class);
    Strategy strategy = context.config(STRATEGY, Strategy.class);
    Tag own = context.createTag(context.config(NAME, String.class));
    context.instantiateUnit(
        UnitSpec.offered(PAIR_MONITOR)
            .input(Label.secret(own).plusIntegrity(platform.market()))
            .grant(own, ADD)
            .config(OWNER, own)
            .config(WATCH, strategy.watch()));
    // It reads its own secrets, and declassifies whatever it chooses to say.
    context.changeInLabel(ADD_SECRECY, own);

    OrderManager orders =
        new OrderManager(context, platform, (symbol, shares, price, position) -> {});
    Positioning positioning = new Positioning(strategy, orders);
    SubscriptionOptions options = SubscriptionOptions.defaults();
    context.subscribe(Filter.eq(TYPE, SIGNAL), options.endorsedBy(own), positioning::onSignal);
    context.subscribe(
        Filter.eq(TYPE, WARNING),
        options.endorsedBy(platform.regulator()),
        warning -> positioning.onWarning());
    context.subscribe(
        Filter.eq(TYPE, END),
        options.endorsedBy(platform.exchange()),
        end -> orders.state(own, positioning.warnings));
  }

  /** Decides what to hold. */
  private static final class Positioning {
    private static final int BASIS_POINT_DIGITS = 4;
    private static final int PRICE_DIGITS = 4;
    private static final long SMALLEST_SIZE = 100;

    private final Strategy strategy;
    private final OrderManager orders;
    private long size;
    long warnings;

    Positioning(Strategy strategy, OrderManager orders) {
      this.strategy = strategy;
      this.orders = orders;
      this.size = strategy.size();
    }

    void onSignal(Event signal) {
      BigDecimal first = signal.get(FIRST_PRICE, BigDecimal.class);
      BigDecimal second = signal.get(SECOND_PRICE, BigDecimal.class);
      long bet = signal.getLong(DIRECTION) * (strategy.momentum() ? 1 : -1);
      BigDecimal value = first.min(second).multiply(BigDecimal.valueOf(size));
      aim(strategy.watch().first(), first, bet, value);
      aim(strategy.watch().second(), second, -bet, value);
    }

    /** Both legs get the same value, as near as whole shares allow. */
    private void aim(String symbol, BigDecimal price, long sign, BigDecimal value) {
      long shares = Math.max(1, value.divide(price, 0, RoundingMode.HALF_EVEN).longValueExact());
      // Rounded, since a limit can come back as a tick, and would gain digits on each round.
      BigDecimal concession =
          price
              .multiply(BigDecimal.valueOf(strategy.concession(), BASIS_POINT_DIGITS))
              .setScale(Math.max(price.scale(), PRICE_DIGITS), RoundingMode.DOWN);
      orders.aim(symbol, sign * shares, price.add(concession), price.subtract(concession));
    }

    void onWarning() {
      warnings++;
      size = Math.max(SMALLEST_SIZE, size - size / 10);
    }
  }
}
