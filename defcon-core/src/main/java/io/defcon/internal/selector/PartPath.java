package io.defcon.internal.selector;

import io.defcon.internal.value.Components;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A way to a value: a part's name, then keys into maps and records, or positions in lists. A dotted
 * path also names a part whose own name has those dots.
 *
 * @param whole all the segments, joined by dots
 * @param head the first segment
 * @param keys the others
 * @param isDotted whether there are any
 * @param hash that of {@code whole}
 */
public record PartPath(String whole, String head, List<String> keys, boolean isDotted, int hash) {
  /** No unit ever holds a path, so none can tell a hit from a miss. A race only loses an entry. */
  private static final @Nullable PartPath[] RECENT = new PartPath[256];

  /** The path with these segments between its dots. */
  public static PartPath of(String text) {
    int place = text.hashCode() & (RECENT.length - 1);
    PartPath path = RECENT[place];
    if (path == null || !path.whole.equals(text)) {
      Complexity.checkLength(text.length());
      path = of(List.of(text.split("\\.", -1)));
      RECENT[place] = path;
    }
    return path;
  }

  static PartPath of(List<String> segments) {
    String whole = interned(String.join(".", segments));
    List<String> keys = List.copyOf(segments.subList(1, segments.size()));
    return new PartPath(whole, interned(segments.get(0)), keys, !keys.isEmpty(), whole.hashCode());
  }

  /**
   * So that comparing with a name written as a literal is a pointer check. It interns a copy: were
   * the caller's own object to become the JVM's, other units could find that out.
   */
  private static String interned(String name) {
    return String.valueOf(name.toCharArray()).intern();
  }

  /** Whether a part's name lets it hold a value at this path. */
  public boolean names(Selectable<?> part) {
    return part.isNamed(whole, hash) || (isDotted && part.isNamed(head, head.hashCode()));
  }

  /** The value at this path in a part that it {@link #names}, or null. */
  public @Nullable Object in(Selectable<?> part) {
    return isDotted && !part.isNamed(whole, hash) ? inside(part.data()) : part.data();
  }

  private @Nullable Object inside(Object outermost) {
    Object value = outermost;
    for (String key : keys) {
      if (value instanceof Map<?, ?> map) {
        value = map.get(key);
      } else if (value instanceof Record holder) {
        value = Components.get(holder, key);
      } else if (value instanceof List<?> list && isPosition(key)) {
        int position = Integer.parseInt(key);
        value = position < list.size() ? list.get(position) : null;
      } else {
        return null;
      }
    }
    return value;
  }

  /** Each position has one spelling, so that equal paths are the same text. */
  private static boolean isPosition(String key) {
    return !key.isEmpty()
        && key.length() < 10
        && (key.charAt(0) != '0' || key.length() == 1)
        && key.chars().allMatch(c -> c >= '0' && c <= '9');
  }

  /** The one place where conditions read parts, so the one place that must check visibility. */
  public <V> @Nullable Object read(Selectable<V> part, V viewer) {
    return names(part) && part.visibleAt(viewer) ? in(part) : null;
  }

  @Override
  public String toString() {
    return Stream.concat(Stream.of(head), keys.stream())
        .map(SelectorLexer::quoteName)
        .collect(Collectors.joining("."));
  }
}
