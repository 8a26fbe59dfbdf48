package io.defcon.formats.json;

import com.fasterxml.jackson.core.JsonLocation;
import org.jspecify.annotations.Nullable;

/** The first thing in a text that is wrong or past a limit. The message has no cure. */
public final class BadJsonException extends Exception {
  private static final long serialVersionUID = 1L;

  /** What is wrong. */
  public enum Fault {
    SYNTAX,
    MORE_FOLLOWS,
    /** A key or a number. */
    TOO_LONG,
    TOO_DEEP,
    TOO_MANY_VALUES,
    REPEATED_KEY,
    NULL,
    EXPONENT
  }

  public final Fault fault;

  /** The value that was being read, as a JSON Pointer. */
  public final String pointer;

  /** Both count from 1, and are 0 where they are not known. */
  public final int line;

  public final int column;

  BadJsonException(Fault fault, String message, String pointer, @Nullable JsonLocation at) {
    super(message, null, false, false);
    this.fault = fault;
    this.pointer = pointer;
    this.line = at == null ? 0 : at.getLineNr();
    this.column = at == null ? 0 : at.getColumnNr();
  }
}
