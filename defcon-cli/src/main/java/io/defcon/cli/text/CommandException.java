package io.defcon.cli.text;

/** Something that the user wrote is wrong. */
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Location location;

  CommandException(Location location, String message) {
    super(message);
    this.location = location;
  }

  /** Where. */
  public Location location() {
    return location;
  }
}
