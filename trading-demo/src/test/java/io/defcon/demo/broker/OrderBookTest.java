package io.defcon.demo.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.demo.shared.Side;
import io.defcon.host.Defcon;
import io.defcon.host.Simulation;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderBookTest {
  private final Simulation tags = Defcon.builder().buildSimulation(Instant.EPOCH);
  private final OrderBook book = new OrderBook();

  private BrokerOrder order(String name, Side side, String limit, long quantity) {
    return new BrokerOrder(tags.createTag(name), "X", side, new BigDecimal(limit), quantity);
  }

  private List<String> submit(BrokerOrder order) {
    return book.submit(order).stream()
        .map(match -> tags.nameOf(match.resting().ref) + " " + match.quantity())
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"BUY, 10.01, 9.99", "SELL, 9.99, 10.01"})
  void theBestPriceTradesFirstThenTheOldestAndNeverPastTheLimit(
      Side resting, String better, String worse) {
    submit(order("worse", resting, worse, 5));
    submit(order("old", resting, "10.0", 5));
    submit(order("new", resting, "10.00", 5));
    submit(order("better", resting, better, 5));
    BrokerOrder taker = order("taker", resting.opposite(), "10", 18);
    assertThat(submit(taker)).containsExactly("better 5", "old 5", "new 5");
    assertThat(submit(order("later", resting, "10", 9))).containsExactly("taker 3");
  }

  @Test
  void aPartlyFilledOrderKeepsItsPlace() {
    submit(order("first", Side.SELL, "10", 10));
    submit(order("second", Side.SELL, "10", 10));
    assertThat(submit(order("a", Side.BUY, "10", 4))).containsExactly("first 4");
    assertThat(submit(order("b", Side.BUY, "10", 7))).containsExactly("first 6", "second 1");
  }

  @Test
  void aCancelledOrderNoLongerTrades() {
    BrokerOrder cancelled = order("cancelled", Side.SELL, "10", 10);
    submit(cancelled);
    assertThat(List.of(book.remove(cancelled), book.remove(cancelled)))
        .containsExactly(true, false);
    assertThat(submit(order("buyer", Side.BUY, "11", 1))).isEmpty();
  }
}
