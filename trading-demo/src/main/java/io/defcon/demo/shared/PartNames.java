package io.defcon.demo.shared;

/**
 * The names of parts and config values. They are constants, so unit jars need no copy of this
 * class.
 */
public final class PartNames {
  public static final String TYPE = "type";
  public static final String SYMBOL = "symbol";
  public static final String PRICE = "price";
  public static final String QUANTITY = "quantity";
  public static final String SIDE = "side";

  /** The number of the exchange's tick that an event goes back to, from 1. */
  public static final String NUMBER = "number";

  /** A signal's 1 or -1 for an entry with the first leg dear or cheap, and 0 for an exit. */
  public static final String DIRECTION = "direction";

  public static final String FIRST_PRICE = "firstPrice";
  public static final String SECOND_PRICE = "secondPrice";

  /** An order's own tag. */
  public static final String REF = "ref";

  /** The broker's number for what it routes, since the exchange has no business with the tag. */
  public static final String ROUTE_ID = "routeId";

  /** The shares that a user's strategy wants to hold, or holds after a fill. */
  public static final String POSITION = "position";

  /** The worst price at which a user's strategy will trade in the pool. */
  public static final String LIMIT = "limit";

  public static final String NAME = "name";
  public static final String IDENTITY = "identity";
  public static final String CANCELLED = "cancelled";
  public static final String POSITIONS = "positions";
  public static final String CASH = "cash";
  public static final String WARNINGS = "warnings";

  /** On the rogue's forgeries, so that the host does not count them as stolen. */
  public static final String FORGED = "forged";

  /** On the rogue's copy of each event that it receives. */
  public static final String LOOT = "loot";

  public static final String PLATFORM = "platform";
  public static final String STRATEGY = "strategy";
  public static final String WATCH = "watch";

  /** A trader's own tag. */
  public static final String OWNER = "owner";

  /** The name that the pair monitor is offered under. */
  public static final String PAIR_MONITOR = "pair-monitor";

  private PartNames() {}
}
