package io.defcon.host;

import org.jspecify.annotations.Nullable;

/**
 * Stands for an exception whose class belongs to a sandboxed unit, or cannot be copied. It holds
 * text and a stack trace only, so handling it never runs the unit's code.
 */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class UnitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String className;

  /** Makes one for an exception of that class and message. */
  public UnitException(String className, @Nullable String message) {
    super(message == null ? className : className + ": " + message);
    this.className = className;
  }

  /** The name of the class that was thrown. */
  public String className() {
    return className;
  }
}
