package io.defcon.demo.shared;

/** The direction of an order. */
public enum Side {
  BUY(1, "buyRef", "buyName"),
  SELL(-1, "sellRef", "sellName");

  private final int sign;
  private final String refPart;
  private final String namePart;

  Side(int sign, String refPart, String namePart) {
    this.sign = sign;
    this.refPart = refPart;
    this.namePart = namePart;
  }

  /** What one share does to a position. */
  public int sign() {
    return sign;
  }

  /** The part of a trade that holds this side's order tag. */
  public String refPart() {
    return refPart;
  }

  /** The part of a trade that holds this side's trader, for that trader alone. */
  public String namePart() {
    return namePart;
  }

  /** The other side. */
  public Side opposite() {
    return this == BUY ? SELL : BUY;
  }
}
