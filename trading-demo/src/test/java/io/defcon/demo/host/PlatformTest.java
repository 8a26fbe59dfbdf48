package io.defcon.demo.host;

import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.DELEGATE_ADD;
import static io.defcon.demo.shared.EventTypes.CANCEL;
import static io.defcon.demo.shared.EventTypes.CLOSED;
import static io.defcon.demo.shared.EventTypes.EXPIRED;
import static io.defcon.demo.shared.EventTypes.ORDER;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.EventTypes.WARNING;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.PRICE;
import static io.defcon.demo.shared.PartNames.QUANTITY;
import static io.defcon.demo.shared.PartNames.REF;
import static io.defcon.demo.shared.PartNames.SIDE;
import static io.defcon.demo.shared.PartNames.SYMBOL;
import static io.defcon.demo.shared.PartNames.TYPE;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.demo.host.books.DaySummary;
import io.defcon.demo.host.books.OrderLedger;
import io.defcon.demo.host.books.RogueCounter;
import io.defcon.demo.host.books.TappedEvents;
import io.defcon.demo.host.setup.FailureListener;
import io.defcon.demo.host.setup.Isolation;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.demo.host.setup.TraderStrategies;
import io.defcon.demo.host.setup.TradingSettings;
import io.defcon.demo.market.Pair;
import io.defcon.demo.market.SyntheticMarket;
import io.defcon.demo.shared.PairWatch;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Side;
import io.defcon.demo.shared.Strategy;
import io.defcon.demo.ticks.Tick;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.host.UnitHandle;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The sandboxed parties, with the test as a trader or as a careless host. */
@org.junit.jupiter.api.Tag("slow")
class PlatformTest {
  private final FailureListener failures = new FailureListener(line -> {});
  private final Simulation simulation =
      Defcon.builder().listener(failures).buildSimulation(Instant.EPOCH);
  private final Platform platform =
      PartyDeployer.newPlatform(simulation, Duration.ofSeconds(1), Duration.ofSeconds(2), 900);
  private final PartyDeployer parties = new PartyDeployer(simulation, platform, Isolation.WOVEN);

  @BeforeEach
  void deployPlatform() {
    parties.deployPlatform();
    simulation.run();
  }

  @AfterEach
  void noPartyFailed() {
    simulation.close();
    failures.check();
  }

  private List<String> watch(Label label) {
    List<String> seen = new ArrayList<>();
    simulation.openPort("watcher", label).subscribe(Filter.any(), e -> seen.add(e.getString(TYPE)));
    return seen;
  }

  private void send(String type, Tag ref, Label endorsement, Side side, Object quantity) {
    Port port = simulation.openPort("trader", endorsement.plusSecrecy(platform.broker()));
    port.publish(
        port.createEvent()
            .addPart(TYPE, type)
            .addPart(REF, ref)
            .attachPrivilegeToPart(REF, ref, ADD)
            .addPart(SYMBOL, "X")
            .addPart(SIDE, side)
            .addPart(PRICE, BigDecimal.TEN)
            .addPart(QUANTITY, quantity)
            .addSecretPart(NAME, simulation.nameOf(ref), ref)
            .attachPrivilegeToPart(NAME, ref, DELEGATE_ADD));
    simulation.run();
  }

  @Test
  void onlyTheHolderOfAnOrdersTagCanPlaceOrCancelIt() {
    Tag ref = simulation.createTag("alice");
    Label other = Label.endorsed(simulation.createTag("mallory"));
    List<String> seen = watch(Label.secret(ref));
    send(ORDER, ref, other, Side.SELL, 5L);
    send(ORDER, ref, Label.endorsed(ref), Side.BUY, 5L);
    send(CANCEL, ref, other, Side.BUY, 5L);
    assertThat(seen).isEmpty();
    send(CANCEL, ref, Label.endorsed(ref), Side.BUY, 5L);
    simulation.advance(Duration.ofMinutes(1));
    assertThat(seen).containsExactly(CLOSED, EXPIRED);
  }

  @Test
  void aMalformedOrderIsClosedUnfilledAndItsClerkEnds() {
    List<String> everyones = watch(Label.PUBLIC);
    for (Object quantity : List.of(0L, -5L, Long.MAX_VALUE, "five")) {
      Tag ref = simulation.createTag("alice");
      List<String> seen = watch(Label.secret(ref));
      send(ORDER, ref, Label.endorsed(ref), Side.BUY, quantity);
      simulation.advance(Duration.ofMinutes(1));
      assertThat(seen).containsExactly(CLOSED, EXPIRED);
    }
    assertThat(everyones).isEmpty();
  }

  @Test
  void pricesGainNoDigitsFromComingBackAsTicks() {
    Set<Integer> scales = new HashSet<>();
    simulation.tap(
        Filter.eq(TYPE, ORDER),
        order -> scales.add(TappedEvents.get(order, PRICE, BigDecimal.class).scale()));
    replay(40);
    assertThat(scales).containsExactly(4);
  }

  @Test
  void aTraderWhoseOrdersAreRefusedSettlesAndDoesNotRepeatThem() {
    OrderLedger ledger = new OrderLedger((trader, symbol, shares, price) -> {});
    simulation.tap(OrderLedger.EVENTS, SubscriptionOptions.defaults().asPublished(), ledger);
    parties.deployTraders(
        List.of(new Strategy(new PairWatch("A", "B", 50, 2, 0.5), false, 1L << 40, 0)));
    replay(0);
    simulation.advance(Duration.ofMinutes(1));
    assertThat(ledger.orders).isPositive().isLessThanOrEqualTo(2 * ledger.entries);
    assertThat(ledger.exchangeFills).isZero();
    assertThat(ledger.isSettled()).isTrue();
  }

  private void replay(int traders) {
    List<Pair> pairs = List.of(new Pair("A", "B"));
    parties.deployTraders(
        TraderStrategies.of(new TradingSettings(pairs, traders, 50, 2, 0.5, 1, 0, 0)));
    simulation.run();
    TickFeed feed = new TickFeed(simulation, platform, 0, tick -> {});
    List<Tick> ticks = SyntheticMarket.generate(pairs, 1);
    for (int i = 1; i <= ticks.size(); i++) {
      feed.send(i, ticks.get(i - 1));
    }
  }

  @Test
  void theQuotaCountsAnOrdersFillsTogetherAndOnlyItsOwnerIsNamedAndWarned() {
    Tag alice = simulation.createTag("alice");
    List<String> names = new ArrayList<>();
    simulation
        .openPort("alice", Label.secret(alice))
        .subscribe(
            Filter.parse("buyName IS NOT NULL OR sellName IS NOT NULL"),
            e -> names.add(e.getString("buyName")));
    List<String> alices = watch(Label.secret(alice));
    List<String> everyones = watch(Label.PUBLIC);
    send(ORDER, alice, Label.endorsed(alice), Side.BUY, 1_000L);
    for (int i = 0; i < 2; i++) {
      Tag seller = simulation.createTag("bob");
      send(ORDER, seller, Label.endorsed(seller), Side.SELL, 500L);
    }
    simulation.advance(Duration.ofMinutes(1));

    assertThat(names).containsExactly("alice", "alice");
    assertThat(alices).containsExactly(TRADE, TRADE, CLOSED, WARNING, EXPIRED);
    assertThat(everyones).containsExactly(TRADE, TRADE);
  }

  @Test
  void theHostsCountShowsWhatARogueGetsIfItIsGivenTooMuch() {
    OrderLedger ledger = new OrderLedger((trader, symbol, shares, price) -> {});
    RogueCounter watch = new RogueCounter();
    simulation.tap(OrderLedger.EVENTS, SubscriptionOptions.defaults().asPublished(), ledger);
    simulation.tap(RogueCounter.EVENTS, SubscriptionOptions.defaults().asPublished(), watch);

    UnitHandle rogue =
        simulation.deploy(
            PartyDeployer.ROGUE,
            parties
                .rogue()
                .input(Label.secret(platform.broker()))
                .declassify(platform.broker())
                .output(Label.endorsed(platform.market())));
    replay(2);
    DaySummary.Rogue result = watch.result(rogue.counters(), ledger.forgeriesAccepted());
    assertThat(
            List.of(
                result.orders(), result.names(), result.instances(), result.forgeriesAccepted()))
        .allMatch(count -> count > 0);
    assertThat(result.unaccounted()).isZero();
  }

  @Test
  void pairsAreDrawnFromZipf() {
    List<Pair> pairs = SyntheticMarket.pairs();
    Map<String, Long> watchers =
        TraderStrategies.of(new TradingSettings(pairs, 20_000, 500, 2, 0.5, 1, 0, 0)).stream()
            .collect(
                Collectors.groupingBy(strategy -> strategy.watch().first(), Collectors.counting()));
    for (int rank = 2; rank <= pairs.size(); rank++) {
      assertThat((double) watchers.get("A1") / watchers.get(pairs.get(rank - 1).first()) / rank)
          .isBetween(0.8, 1.2);
    }
  }
}
