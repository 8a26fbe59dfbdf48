package io.defcon.cli.text;

/** Something that the user wrote is wrong. */
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Location place;

  CommandException(Location place, String message) {
    super(message);
    this.place = place;
  }

  /** Where. */
  public Location place() {
    return place;
  }
}
