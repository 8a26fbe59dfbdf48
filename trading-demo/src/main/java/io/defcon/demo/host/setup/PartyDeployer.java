package io.defcon.demo.host.setup;

import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.REMOVE;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.OWNER;
import static io.defcon.demo.shared.PartNames.PAIR_MONITOR;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static io.defcon.demo.shared.PartNames.STRATEGY;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.demo.exchange.StockExchange;
import io.defcon.demo.shared.PairWatch;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import io.defcon.demo.shared.Strategy;
import io.defcon.host.Defcon;
import io.defcon.host.UnitHandle;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.remote.ChildJvm;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Loads the parties' jars, and deploys each with the labels and privileges that its job needs. */
public final class PartyDeployer {
  public static final String EXCHANGE = "exchange";
  public static final String ROGUE = "rogue";
  public static final String BROKER = "broker";
  public static final String REGULATOR = "regulator";
  public static final String TRADER_PREFIX = "trader-";
  public static final String FIRST_TRADER = TRADER_PREFIX + 1;
  public static final String NODE_PREFIX = "node-";
  public static final String FEED = "feed";
  static final String STRATEGY_UNIT = "strategy";

  /** It trades for the user's strategy. */
  public static final String DESK = TRADER_PREFIX + "yours";

  private static final String PLATFORM_JVM = "platform";
  private static final String TRADERS_JVM = "traders";

  /** Room for the most traders and the longest windows. */
  private static final int HEAP_MIB = 1_024;

  private final Defcon defcon;
  private final Platform platform;
  private final Sandbox sandbox =
      Sandbox.builder().share(Platform.class, Side.class, Strategy.class, PairWatch.class).build();

  private final Isolation isolation;
  private final Map<String, ChildJvm> jvms = new HashMap<>();
  private @Nullable UnitSpec trader;

  public PartyDeployer(Defcon defcon, Platform platform, Isolation isolation) {
    this.defcon = defcon;
    this.isolation = isolation;
    this.platform = platform;
  }

  /** Makes the platform's tags. */
  public static Platform newPlatform(
      Defcon defcon, Duration restTime, Duration auditWindow, long quota) {
    return new Platform(
        defcon.createTag("market"),
        defcon.createTag(EXCHANGE),
        defcon.createTag(BROKER),
        defcon.createTag(REGULATOR),
        restTime,
        auditWindow,
        quota);
  }

  public void offerMonitor() {
    defcon.offer(PAIR_MONITOR, load("monitor", "PairMonitor"));
  }

  /** The exchange, the broker and the regulator. */
  public void deployPlatform() {
    offerMonitor();
    defcon.deployTrusted(
        EXCHANGE,
        spec(StockExchange.class)
            .input(Label.secret(platform.exchange()))
            .declassify(platform.exchange())
            .output(Label.endorsed(platform.exchange(), platform.market()))
            .essential());
    deploy(
        BROKER,
        PLATFORM_JVM,
        spec(load(BROKER, "Broker")).grant(platform.broker(), ADD, REMOVE).essential());
    deploy(
        REGULATOR,
        PLATFORM_JVM,
        spec(load(REGULATOR, "Regulator"))
            .grant(platform.regulator(), ADD, REMOVE)
            .grant(platform.market(), ADD, REMOVE)
            .essential());
  }

  public void deployTraders(List<Strategy> strategies) {
    for (int i = 0; i < strategies.size(); i++) {
      deployTrader(i + 1, strategies.get(i));
    }
  }

  /** Traders start public and with no privilege at all. */
  public void deployTrader(int number, Strategy strategy) {
    trader = trader == null ? spec(load("trader", "Trader")) : trader;
    String name = TRADER_PREFIX + number;
    deploy(name, TRADERS_JVM, trader.config(NAME, name).config(STRATEGY, strategy));
  }

  void deployDesk(Tag client) {
    deploy(
        DESK,
        TRADERS_JVM,
        spec(load("trader", "StrategyDesk"))
            .config(NAME, DESK)
            .config(OWNER, client)
            .grant(client, ADD, REMOVE));
  }

  /** It starts as any trader does. */
  public UnitSpec rogue() {
    return spec(load(ROGUE, "Rogue"));
  }

  /** Deploys a class of the demo's own jars, at the run's level. */
  public UnitHandle deploy(String name, String jvm, UnitSpec spec) {
    return isolation == Isolation.TRUSTED
        ? defcon.deployTrusted(name, spec)
        : deploySandboxed(name, jvm, spec);
  }

  UnitHandle deploySandboxed(String name, String jvm, UnitSpec spec) {
    if (isolation != Isolation.PROCESS) {
      return defcon.deploy(name, spec);
    }
    try {
      return defcon.deploy(
          name,
          jvms.computeIfAbsent(jvm, any -> ChildJvm.builder(jvm).heapMib(HEAP_MIB).build())
              .place(spec));
    } catch (IllegalStateException e) {
      throw new RunFailedException(String.valueOf(e.getMessage()));
    }
  }

  private UnitSpec spec(Class<? extends Unit> type) {
    return UnitSpec.of(type).config(PLATFORM, platform);
  }

  /** The build leaves the jars in a folder beside the demo's own classes. */
  private Class<? extends Unit> load(String party, String simpleName) {
    try {
      Path own =
          Path.of(PartyDeployer.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      Path file = own.resolveSibling("units").resolve("trading-demo-" + party + ".jar");
      try (UnitJar jar =
          isolation == Isolation.TRUSTED ? sandbox.loadTrusted(file) : sandbox.load(file)) {
        return jar.unitClass("io.defcon.demo." + party + "." + simpleName);
      }
    } catch (IOException | URISyntaxException e) {
      throw new RunFailedException(
          "the " + party + "'s jar cannot be read (" + e + "); run mvn package");
    }
  }
}
