package io.defcon.demo.ticks.table;

/** A mistake whose line is known, on its way to where the file is. */
public final class BadRowException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public BadRowException(long line, String problem) {
    super(line + ": " + problem, null, false, false);
  }
}
