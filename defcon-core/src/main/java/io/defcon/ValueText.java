package io.defcon;

import java.util.Collection;
import java.util.Map;

/**
 * Prints a {@link Freezable} collection as the JDK's would, but in one pass. Those copy the text
 * again at each level, so that a deep value would cost its reader many times its size.
 */
final class ValueText {
  private ValueText() {}

  static String of(Freezable value) {
    StringBuilder text = new StringBuilder();
    append(text, value);
    return text.toString();
  }

  private static void append(StringBuilder text, Object value) {
    String separator = "";
    if (value instanceof Freezable && value instanceof Map<?, ?> map) {
      text.append('{');
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        append(text.append(separator), entry.getKey());
        append(text.append('='), entry.getValue());
        separator = ", ";
      }
      text.append('}');
    } else if (value instanceof Freezable && value instanceof Collection<?> elements) {
      text.append('[');
      for (Object element : elements) {
        append(text.append(separator), element);
        separator = ", ";
      }
      text.append(']');
    } else {
      text.append(value);
    }
  }
}
