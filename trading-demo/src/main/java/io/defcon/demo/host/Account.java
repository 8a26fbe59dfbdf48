package io.defcon.demo.host;

import static io.defcon.demo.shared.Parts.CASH;
import static io.defcon.demo.shared.Parts.POSITIONS;
import static java.util.Objects.requireNonNull;

import io.defcon.host.Tap;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;

/** One party's shares and cash. */
final class Account {
  private final Map<String, Long> positions = new TreeMap<>();
  private BigDecimal cash = BigDecimal.ZERO;

  /** What a party says that it holds. */
  static Account stated(Tap.Observation statement) {
    Account account = new Account();
    Map<?, ?> positions = Observed.get(statement, POSITIONS, Map.class);
    positions.forEach((symbol, shares) -> account.move((String) symbol, (Long) shares));
    account.cash = Observed.get(statement, CASH, BigDecimal.class);
    return account;
  }

  void fill(String symbol, long shares, BigDecimal price) {
    move(symbol, shares);
    cash = cash.subtract(price.multiply(BigDecimal.valueOf(shares)));
  }

  void add(Account other) {
    other.positions.forEach(this::move);
    cash = cash.add(other.cash);
  }

  Map<String, Long> positions() {
    return new TreeMap<>(positions);
  }

  BigDecimal cash() {
    return cash;
  }

  /** The shares held, long or short. */
  long grossShares() {
    return positions.values().stream().mapToLong(Math::abs).sum();
  }

  /** Cash, plus the open positions at these prices. */
  BigDecimal worth(Map<String, BigDecimal> prices) {
    return positions.entrySet().stream()
        .map(
            position ->
                requireNonNull(prices.get(position.getKey()))
                    .multiply(BigDecimal.valueOf(position.getValue())))
        .reduce(cash, BigDecimal::add);
  }

  boolean agreesWith(Account other) {
    return positions.equals(other.positions) && cash.compareTo(other.cash) == 0;
  }

  private void move(String symbol, long shares) {
    if (positions.merge(symbol, shares, Long::sum) == 0) {
      positions.remove(symbol);
    }
  }
}
