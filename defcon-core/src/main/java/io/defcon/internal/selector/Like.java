package io.defcon.internal.selector;

import java.util.HashMap;
import java.util.Map;

/**
 * {@code LIKE}. All positions in the pattern advance together as bits, so the text is read once and
 * nothing backtracks.
 */
final class Like implements Condition.OnPath {
  static final int MAX_PATTERN = 4_096;
  static final int NO_ESCAPE = -1;

  private final PartPath path;
  private final String source;

  /** Bit i stands for "the first i positions of the pattern have matched". */
  private final Map<Integer, long[]> enteredBy = new HashMap<>();

  private final long[] enteredByAny;
  private final long[] keptByAny;
  private final int last;

  /** Throws {@link IllegalArgumentException} for a pattern that is too long or badly escaped. */
  Like(PartPath path, String pattern, int escape) {
    int[] letters = pattern.codePoints().toArray();
    if (letters.length > MAX_PATTERN) {
      throw new IllegalArgumentException(
          "a pattern has at most " + MAX_PATTERN + " characters; shorten it");
    }
    this.path = path;
    this.source =
        new Operand.Literal(pattern)
            + (escape == NO_ESCAPE
                ? ""
                : " ESCAPE " + new Operand.Literal(Character.toString(escape)));
    int words = letters.length / Long.SIZE + 1;
    enteredByAny = new long[words];
    keptByAny = new long[words];
    int position = 0;
    int next = 0;
    while (next < letters.length) {
      int letter = letters[next++];
      boolean escaped = letter == escape;
      if (escaped) {
        if (next == letters.length) {
          throw new IllegalArgumentException(
              "the pattern ends in its escape character; double it to match it");
        }
        letter = letters[next++];
      }
      if (!escaped && letter == '%') {
        set(keptByAny, position);
      } else if (!escaped && letter == '_') {
        set(enteredByAny, ++position);
      } else {
        set(enteredBy.computeIfAbsent(letter, key -> new long[words]), ++position);
      }
    }
    last = position;
  }

  private static void set(long[] bits, int index) {
    bits[index / Long.SIZE] |= 1L << (index % Long.SIZE);
  }

  @Override
  public boolean accepts(Object value) {
    if (!(Relation.asText(value) instanceof String text)) {
      return false;
    }
    long[] state = new long[keptByAny.length];
    state[0] = 1;
    long alive = 1;
    int next = 0;
    while (next < text.length() && alive != 0) {
      int letter = text.codePointAt(next);
      next += Character.charCount(letter);
      long[] entered = enteredBy.getOrDefault(letter, enteredByAny);
      long carry = 0;
      alive = 0;
      for (int w = 0; w < state.length; w++) {
        long old = state[w];
        state[w] = (((old << 1) | carry) & (entered[w] | enteredByAny[w])) | (old & keptByAny[w]);
        carry = old >>> (Long.SIZE - 1);
        alive |= state[w];
      }
    }
    return (state[last / Long.SIZE] & (1L << (last % Long.SIZE))) != 0;
  }

  @Override
  public PartPath path() {
    return path;
  }

  @Override
  public String toString() {
    return path + " LIKE " + source;
  }
}
