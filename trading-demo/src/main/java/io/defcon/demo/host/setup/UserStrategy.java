package io.defcon.demo.host.setup;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.demo.market.Pair;
import io.defcon.host.Defcon;
import io.defcon.host.Tap;
import io.defcon.host.UnitHandle;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A user's strategy in the run. It reads and writes under one tag, which only its desk can lift.
 */
public final class UserStrategy {
  /** A unit gets its own events too, so one that answers everything never ends. */
  private static final long MAX_EVENTS_BETWEEN_TICKS = 1_000_000;

  private final Defcon defcon;
  private final Tag tag;
  private final Class<? extends Unit> type;
  private final AtomicLong sinceTick = new AtomicLong();
  private volatile @Nullable UnitHandle handle;

  public UserStrategy(Defcon defcon, Class<? extends Unit> type) {
    this.defcon = defcon;
    this.tag = defcon.createTag(PartyDeployer.STRATEGY_UNIT);
    this.type = type;
  }

  /** Keeps from a tap what passes between strategy and desk, which can look like anything. */
  public Tap outside(Tap tap) {
    return event -> {
      if (event.parts().stream().noneMatch(part -> part.label().secrecy().contains(tag))) {
        tap.onEvent(event);
      }
    };
  }

  public void deploy(PartyDeployer parties, Pair pair, FailureListener failures) {
    Label label = Label.secret(tag).plusIntegrity(tag);
    defcon
        .openPort("strategy-watch", label)
        .subscribe(
            Filter.any(),
            SubscriptionOptions.defaults().inline(),
            event -> {
              if (sinceTick.incrementAndGet() == MAX_EVENTS_BETWEEN_TICKS) {
                failures.fail(
                    "the strategy published a million events between two ticks; it gets its own"
                        + " events too, so subscribe by type, as in type = 'tick'");
                leave();
              }
            });
    parties.deployDesk(tag);
    handle =
        parties.deploySandboxed(
            PartyDeployer.STRATEGY_UNIT,
            PartyDeployer.STRATEGY_UNIT,
            UnitSpec.of(type)
                .input(label)
                .output(label)
                .config("first", pair.first())
                .config("second", pair.second()));
  }

  public void onTick() {
    sinceTick.set(0);
  }

  /** Ends the strategy, whose timers could otherwise trade for ever. Its desk stays. */
  public void leave() {
    requireNonNull(handle).undeploy();
  }

  public String className() {
    return type.getName();
  }
}
