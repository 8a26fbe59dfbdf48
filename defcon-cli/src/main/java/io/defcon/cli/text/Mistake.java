package io.defcon.cli.text;

/** Something that the user wrote is wrong. */
public final class Mistake extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Place place;

  Mistake(Place place, String message) {
    super(message);
    this.place = place;
  }

  /** Where. */
  public Place place() {
    return place;
  }
}
