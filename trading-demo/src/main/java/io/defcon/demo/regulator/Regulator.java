package io.defcon.demo.regulator;

import static io.defcon.LabelChange.ADD_INTEGRITY;
import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.LabelChange.REMOVE_INTEGRITY;
import static io.defcon.demo.shared.EventTypes.AUDIT;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.PartNames.IDENTITY;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.REF;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;

/**
 * Steps 7 and 9: holds each order to a volume quota, and puts a sample of the pool's trades on the
 * public tape. The quota is for each order, because nobody but its trader can link two.
 */
public final class Regulator implements Unit {
  @Override
  public void start(UnitContext context) {
    Platform platform = context.config(PLATFORM, Platform.class);
    context.changeInLabel(ADD_SECRECY, platform.regulator());
    context.changeOutLabel(ADD_INTEGRITY, platform.regulator());

    Surveillance surveillance = new Surveillance(context, platform);
    SubscriptionOptions original = SubscriptionOptions.defaults().asPublished();
    SubscriptionOptions fromBroker = original.endorsedBy(platform.broker());
    context.subscribe(Filter.eq(TYPE, TRADE), fromBroker, surveillance::onTrade);
    context.subscribe(
        Filter.eq(TYPE, TICK), original.endorsedBy(platform.exchange()), surveillance::onTick);
    context.subscribeManaged(Filter.exists(IDENTITY), fromBroker, UnitSpec.of(Inspector.class));
  }

  private static final class Surveillance {
    private static final int TRADES_PER_SAMPLE = 100;

    private final UnitContext context;
    private final Platform platform;
    private final Map<Tag, Long> volumes = new HashMap<>();
    private long unsampled;
    private long lastTick;
    private long sampledAtTick;

    Surveillance(UnitContext context, Platform platform) {
      this.context = context;
      this.platform = platform;
    }

    void onTick(Event tick) {
      lastTick = tick.getLong(NUMBER);
    }

    void onTrade(Event trade) {
      for (Side side : Side.values()) {
        count(trade.get(side.refPart(), Tag.class), trade.getLong(QUANTITY));
      }
      // A tick can set off trades, so at most one goes back for each of the exchange's own.
      if (++unsampled >= TRADES_PER_SAMPLE && sampledAtTick != lastTick) {
        unsampled = 0;
        sampledAtTick = lastTick;
        republish(trade);
      }
    }

    private void count(Tag ref, long quantity) {
      long volume = volumes.merge(ref, quantity, Long::sum);
      if (volume == quantity) {
        context.schedule(
            platform.restTime().plus(platform.auditWindow()), () -> volumes.remove(ref));
      }
      if (volume > platform.quota() && volume - quantity <= platform.quota()) {
        Tag broker = platform.broker();
        context.publish(
            context
                .createEvent()
                .addSecretPart(TYPE, AUDIT, broker)
                .addSecretPart(REF, ref, broker));
      }
    }

    private void republish(Event trade) {
      context.changeOutLabel(ADD_INTEGRITY, platform.market());
      context.publish(
          context
              .createEvent()
              .addPart(TYPE, TICK)
              .addPart(SYMBOL, trade.getString(SYMBOL))
              .addPart(PRICE, trade.get(PRICE, BigDecimal.class))
              .addPart(QUANTITY, trade.getLong(QUANTITY))
              .addPart(NUMBER, lastTick));
      context.changeOutLabel(REMOVE_INTEGRITY, platform.market());
    }
  }
}
