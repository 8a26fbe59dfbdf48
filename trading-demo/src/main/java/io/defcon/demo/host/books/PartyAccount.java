package io.defcon.demo.host.books;

import static io.defcon.demo.shared.PartNames.CASH;
import static io.defcon.demo.shared.PartNames.POSITIONS;
import static java.util.Objects.requireNonNull;

import io.defcon.host.Tap;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;

/** One party's shares and cash. */
public final class PartyAccount {
  private final Map<String, Long> positions = new TreeMap<>();
  private BigDecimal cash = BigDecimal.ZERO;

  /** What a party says that it holds. */
  static PartyAccount stated(Tap.Observation statement) {
    PartyAccount account = new PartyAccount();
    Map<?, ?> positions = TappedEvents.get(statement, POSITIONS, Map.class);
    positions.forEach((symbol, shares) -> account.move((String) symbol, (Long) shares));
    account.cash = TappedEvents.get(statement, CASH, BigDecimal.class);
    return account;
  }

  public void fill(String symbol, long shares, BigDecimal price) {
    move(symbol, shares);
    cash = cash.subtract(price.multiply(BigDecimal.valueOf(shares)));
  }

  public void add(PartyAccount other) {
    other.positions.forEach(this::move);
    cash = cash.add(other.cash);
  }

  public Map<String, Long> positions() {
    return new TreeMap<>(positions);
  }

  public BigDecimal cash() {
    return cash;
  }

  /** The shares held, long or short. */
  public long grossShares() {
    return positions.values().stream().mapToLong(Math::abs).sum();
  }

  /** Cash, plus the open positions at these prices. */
  public BigDecimal worth(Map<String, BigDecimal> prices) {
    return positions.entrySet().stream()
        .map(
            position ->
                requireNonNull(prices.get(position.getKey()))
                    .multiply(BigDecimal.valueOf(position.getValue())))
        .reduce(cash, BigDecimal::add);
  }

  boolean agreesWith(PartyAccount other) {
    return positions.equals(other.positions) && cash.compareTo(other.cash) == 0;
  }

  private void move(String symbol, long shares) {
    if (positions.merge(symbol, shares, Long::sum) == 0) {
      positions.remove(symbol);
    }
  }
}
