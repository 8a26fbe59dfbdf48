package io.defcon.demo.host;

import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.REMOVE;
import static io.defcon.demo.shared.Parts.NAME;
import static io.defcon.demo.shared.Parts.OWNER;
import static io.defcon.demo.shared.Parts.PAIR_MONITOR;
import static io.defcon.demo.shared.Parts.PLATFORM;
import static io.defcon.demo.shared.Parts.STRATEGY;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.demo.exchange.StockExchange;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import io.defcon.demo.shared.Strategy;
import io.defcon.demo.shared.Watch;
import io.defcon.host.Defcon;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Loads the parties' jars, and deploys each with the labels and privileges that its job needs. */
final class Parties {
  static final String EXCHANGE = "exchange";
  static final String ROGUE = "rogue";
  static final String BROKER = "broker";
  static final String REGULATOR = "regulator";
  static final String TRADER_PREFIX = "trader-";
  static final String FIRST_TRADER = TRADER_PREFIX + 1;
  static final String STRATEGY_UNIT = "strategy";

  /** It trades for the user's strategy. */
  static final String DESK = TRADER_PREFIX + "yours";

  private final Defcon defcon;
  private final Platform platform;
  private final Sandbox sandbox =
      Sandbox.builder().share(Platform.class, Side.class, Strategy.class, Watch.class).build();

  Parties(Defcon defcon, Platform platform) {
    this.defcon = defcon;
    this.platform = platform;
  }

  /** Makes the platform's tags. */
  static Platform newPlatform(Defcon defcon, Duration restTime, Duration auditWindow, long quota) {
    return new Platform(
        defcon.createTag("market"),
        defcon.createTag(EXCHANGE),
        defcon.createTag(BROKER),
        defcon.createTag(REGULATOR),
        restTime,
        auditWindow,
        quota);
  }

  /** The exchange, the broker and the regulator. */
  void deployPlatform() {
    defcon.offer(PAIR_MONITOR, load("monitor", "PairMonitor"));
    defcon.deployTrusted(
        EXCHANGE,
        spec(StockExchange.class)
            .input(Label.secret(platform.exchange()))
            .declassify(platform.exchange())
            .output(Label.endorsed(platform.exchange(), platform.market()))
            .essential());
    defcon.deploy(
        BROKER, spec(load(BROKER, "Broker")).grant(platform.broker(), ADD, REMOVE).essential());
    defcon.deploy(
        REGULATOR,
        spec(load(REGULATOR, "Regulator"))
            .grant(platform.regulator(), ADD, REMOVE)
            .grant(platform.market(), ADD, REMOVE)
            .essential());
  }

  /** Traders start public and with no privilege at all. */
  void deployTraders(List<Strategy> strategies) {
    UnitSpec trader = spec(load("trader", "Trader"));
    for (int i = 0; i < strategies.size(); i++) {
      String name = TRADER_PREFIX + (i + 1);
      defcon.deploy(name, trader.config(NAME, name).config(STRATEGY, strategies.get(i)));
    }
  }

  void deployDesk(Tag client) {
    defcon.deploy(
        DESK,
        spec(load("trader", "Desk"))
            .config(NAME, DESK)
            .config(OWNER, client)
            .grant(client, ADD, REMOVE));
  }

  /** It starts as any trader does. */
  UnitSpec rogue() {
    return spec(load(ROGUE, "Rogue"));
  }

  private UnitSpec spec(Class<? extends Unit> type) {
    return UnitSpec.of(type).config(PLATFORM, platform);
  }

  /** The build leaves the jars in a folder beside the demo's own classes. */
  private Class<? extends Unit> load(String party, String simpleName) {
    try {
      Path own = Path.of(Parties.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      try (UnitJar jar =
          sandbox.load(own.resolveSibling("units").resolve("trading-demo-" + party + ".jar"))) {
        return jar.unitClass("io.defcon.demo." + party + "." + simpleName);
      }
    } catch (IOException | URISyntaxException e) {
      throw new RunFailedException(
          "the " + party + "'s jar cannot be read (" + e + "); run mvn package");
    }
  }
}
