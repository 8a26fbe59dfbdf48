package io.defcon.cli.text;

import java.util.function.Supplier;

/** A file, with a line and a column from 1 where they are known, and else 0. */
public record Place(String file, long line, int column) {
  /** A whole file. */
  public static Place of(Object file) {
    return new Place(file.toString(), 0, 0);
  }

  /** What to throw for a mistake that is here. The message names the cause and the cure. */
  public Mistake mistake(String message) {
    return new Mistake(this, message);
  }

  /** Gives a library's refusal this place. */
  public <T> T checked(Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException e) {
      // Any further lines only point at a column.
      throw mistake(String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  @Override
  public String toString() {
    return file + (line > 0 ? ":" + line : "") + (column > 0 ? ":" + column : "");
  }
}
