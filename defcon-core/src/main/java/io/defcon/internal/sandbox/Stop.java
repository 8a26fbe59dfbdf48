package io.defcon.internal.sandbox;

/** Unwinds a unit's code. The sandbox lets none of the unit's handlers see one. */
public class Stop extends Error {
  private static final long serialVersionUID = 1L;

  /** Makes one that records where the unit was. */
  public Stop() {
    super("The unit is being stopped.");
  }
}
