package hosts;

/** A type that the host shares with other nodes. */
public record Quote(String symbol, long price, Side side, Object extra) {
  /** An enum that the host shares. */
  public enum Side {
    BUY,
    SELL
  }
}
