package io.defcon.cli.text;

import java.util.function.Supplier;

/** A file, with a line and a column from 1 where they are known, and else 0. */
public record Location(String file, long line, int column) {
  /** A whole file. */
  public static Location of(Object file) {
    return new Location(file.toString(), 0, 0);
  }

  /** What to throw for a mistake that is here. The message names the cause and the cure. */
  public CommandException error(String message) {
    return new CommandException(this, message);
  }

  /** Gives a library's refusal this place. */
  public <T> T checked(Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      // Any further lines only point at a column.
      throw error(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  @Override
  public String toString() {
    return file + (line > 0 ? ":" + line : "") + (column > 0 ? ":" + column : "");
  }
}
