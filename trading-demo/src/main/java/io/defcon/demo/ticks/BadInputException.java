package io.defcon.demo.ticks;

/**
 * Something is wrong with a file or an option. The message is one line, with the cause and the
 * cure.
 */
public final class BadInputException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int SHOWN_CHARS = 40;

  /** Makes one. Control characters, which may come from a file, are replaced. */
  public BadInputException(String message) {
    super(printable(message));
  }

  /** The text with a question mark for each character that a terminal could act on. */
  public static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
  }

  /** For one value of a file, of which only the start is shown. */
  public static BadInputException ofValue(String what, String value, String cure) {
    String shown = value.length() > SHOWN_CHARS ? value.substring(0, SHOWN_CHARS) + "..." : value;
    return new BadInputException(
        "the "
            + what
            + (value.isEmpty() ? " is missing; " : " '" + shown + "' cannot be used; ")
            + cure);
  }
}
