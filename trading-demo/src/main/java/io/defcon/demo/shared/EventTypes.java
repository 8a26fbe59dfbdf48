package io.defcon.demo.shared;

/**
 * The values of the {@code type} part. They are constants, so unit jars need no copy of this class.
 */
public final class EventTypes {
  /** From the feed to the exchange. */
  public static final String QUOTE = "quote";

  /** A public price. */
  public static final String TICK = "tick";

  /** From a monitor to its trader. */
  public static final String SIGNAL = "signal";

  /** From a trader to the broker. */
  public static final String ORDER = "order";

  /** From a trader to the broker. */
  public static final String CANCEL = "cancel";

  /** A match in the pool. Public, but for the names. */
  public static final String TRADE = "trade";

  /** From the broker to the exchange: what the pool did not match. */
  public static final String ROUTE = "route";

  /** The exchange's answer to the broker. */
  public static final String EXECUTION = "execution";

  /** From the broker to a trader: an execution at the exchange. */
  public static final String FILL = "fill";

  /** From the broker to a trader and its clerk: the order will trade no more. */
  public static final String CLOSED = "closed";

  /** From a clerk to its trader: the audit window is over. */
  public static final String EXPIRED = "expired";

  /** From the regulator to a clerk. */
  public static final String AUDIT = "audit";

  /** From the regulator to a trader. */
  public static final String WARNING = "warning";

  /** From a user's strategy to its desk: the position that it wants. */
  public static final String TARGET = "target";

  /** From the host: the day is over. */
  public static final String END = "end";

  /** A party's own account of its day. */
  public static final String STATEMENT = "statement";

  private EventTypes() {}
}
