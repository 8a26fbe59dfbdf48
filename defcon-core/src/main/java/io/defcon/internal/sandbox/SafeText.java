package io.defcon.internal.sandbox;

import java.util.HexFormat;

/** Keeps other people's text from posing as lines of a log or commands to a terminal. */
public final class SafeText {
  private static final int MAX_LENGTH = 8_192;

  private SafeText() {}

  /** The text, cut to 8,192 characters. */
  public static String clip(String text) {
    return text.length() <= MAX_LENGTH ? text : text.substring(0, MAX_LENGTH) + "...";
  }

  /** The text on one line, with control and formatting characters written as escapes. */
  public static String oneLine(String text) {
    StringBuilder line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            line.append(c == '\n' ? "\\n" : "\\u" + HexFormat.of().toHexDigits(c));
        default -> line.append(c);
      }
    }
    return line.toString();
  }
}
