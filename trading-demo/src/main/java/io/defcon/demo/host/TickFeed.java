package io.defcon.demo.host;

import static io.defcon.demo.shared.EventTypes.END;
import static io.defcon.demo.shared.EventTypes.QUOTE;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.demo.host.setup.RunFailedException;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.ticks.Tick;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/** Sends ticks into a runtime, at the pace that its kind of clock calls for. */
final class TickFeed {

  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration POLL = Duration.ofMillis(20);

  /**
   * Threaded, this many ticks are let in at a time, so that no worker runs far ahead of another.
   */
  private static final int BURST = 16;

  private final Defcon defcon;
  private final Platform platform;
  private final Port port;
  private final int ticksPerSecond;
  private final LongConsumer onSend;
  private long startNanos;

  TickFeed(Defcon defcon, Platform platform, int ticksPerSecond, LongConsumer onSend) {
    this.defcon = defcon;
    this.platform = platform;
    this.port = defcon.openPort(PartyDeployer.FEED, Label.endorsed(platform.exchange()));
    this.ticksPerSecond = ticksPerSecond;
    this.onSend = onSend;
  }

  /** Sends the tick of this number, from 1. */
  void send(long number, Tick tick) {
    if (defcon instanceof Simulation simulation) {
      simulation.advanceTo(tick.time());
    } else if (ticksPerSecond > 0) {
      pace(number);
    }
    Tag exchange = platform.exchange();
    onSend.accept(number);
    port.publish(
        port.createEvent()
            .addSecretPart(TYPE, QUOTE, exchange)
            .addSecretPart(SYMBOL, tick.symbol(), exchange)
            .addSecretPart(PRICE, tick.price(), exchange)
            .addSecretPart(
                QUANTITY, Objects.requireNonNullElse(tick.size(), BigDecimal.ZERO), exchange)
            .addSecretPart(NUMBER, number, exchange));
    if (defcon instanceof Simulation simulation) {
      simulation.run();
    } else if (number % BURST == 0) {
      awaitIdle();
    }
  }

  /** Time lost to a slow start is not made up, since that would be a flood and not a rate. */
  private void pace(long number) {
    long offset = TimeUnit.SECONDS.toNanos(number) / ticksPerSecond;
    long early = startNanos + offset - System.nanoTime();
    if (number == 1 || early < -POLL.toNanos()) {
      startNanos = System.nanoTime() - offset;
    } else {
      LockSupport.parkNanos(early);
    }
  }

  /** Lets time pass until the condition holds with the runtime idle. */
  void awaitQuiet(BooleanSupplier condition) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    awaitIdle();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new RunFailedException(
            "orders were still open " + PATIENCE.toSeconds() + " s after the last tick");
      }
      if (defcon instanceof Simulation simulation) {
        simulation.advance(platform.restTime());
      } else {
        LockSupport.parkNanos(POLL.toNanos());
      }
      awaitIdle();
    }
  }

  /** Asks every party for its statement. */
  void endDay() {
    port.publish(port.createEvent().addPart(TYPE, END));
    awaitIdle();
  }

  void awaitIdle() {
    if (!defcon.awaitIdle(PATIENCE)) {
      throw new RunFailedException(
          "the platform was busy for " + PATIENCE.toSeconds() + " s on end; run fewer traders");
    }
  }
}
