package hosts;

/** A type that the host shares with the other side. */
public record Quote(String symbol, long price, Side side, Object extra) {
  /** An enum that the host shares. */
  public enum Side {
    BUY,
    SELL
  }

  public Quote {
    if (price < 0) {
      throw new IllegalArgumentException("A price is never negative.");
    }
  }
}
