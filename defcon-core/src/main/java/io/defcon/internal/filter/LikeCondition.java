package io.defcon.internal.filter;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * {@code LIKE}. All positions in the pattern advance together as bits, so the text is read once and
 * nothing backtracks.
 */
final class LikeCondition implements Condition.OnPath {
  static final int MAX_PATTERN = 4_096;
  static final int NO_ESCAPE = -1;

  private final PartPath path;
  private final String source;

  // Bit i stands for "the first i positions of the pattern have matched". Each letter has only the
  // words that are not 0, in order, so the table is no larger than the pattern.
  private final long[] keys;
  private final long[] enteredBy;

  private final long[] enteredByAny;
  private final long[] keptByAny;
  private final int last;

  /** Throws {@link IllegalArgumentException} for a pattern that is too long or badly escaped. */
  LikeCondition(PartPath path, String pattern, int escape) {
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
    Map<Long, Long> table = new TreeMap<>();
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
        position++;
        table.merge(
            key(letter, position / Long.SIZE), 1L << (position % Long.SIZE), (a, b) -> a | b);
      }
    }
    last = position;
    keys = table.keySet().stream().mapToLong(Long::longValue).toArray();
    enteredBy = table.values().stream().mapToLong(Long::longValue).toArray();
  }

  private static long key(int letter, int word) {
    return (long) letter << Integer.SIZE | word;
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
      int found = Arrays.binarySearch(keys, key(letter, 0));
      int row = found < 0 ? ~found : found;
      long carry = 0;
      alive = 0;
      for (int w = 0; w < state.length; w++) {
        long old = state[w];
        long entered = row < keys.length && keys[row] == key(letter, w) ? enteredBy[row++] : 0;
        state[w] = (((old << 1) | carry) & (entered | enteredByAny[w])) | (old & keptByAny[w]);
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
