package io.defcon.demo.market;

/**
 * Something is wrong with a file or an option. The message is one line, with the cause and the
 * cure.
 */
public final class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Makes one. Control characters, which may come from a file, are replaced. */
  public BadInputException(String message) {
    super(message.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?"));
  }
}
