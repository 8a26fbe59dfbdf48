package io.defcon.internal.filter;

import io.defcon.internal.value.Components;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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
 */
public record PartPath(String whole, String head, List<String> keys, boolean isDotted) {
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
    return new PartPath(whole, interned(segments.get(0)), keys, !keys.isEmpty());
  }

  /**
   * So that comparing with a name written as a literal is a pointer check. It interns a copy: were
   * the caller's own object to become the JVM's, other units could find that out.
   */
  public static String interned(String name) {
    return String.valueOf(name.toCharArray()).intern();
  }

  /** What the keys lead to in the value of a part that has the name of the head. */
  public @Nullable Object inside(Object outermost) {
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

  /** The values at this path that a viewer can see. */
  public <V> List<Object> versions(Selectable<V> parts, V viewer) {
    List<Object> versions = new ArrayList<>(1);
    test(parts, viewer, value -> !versions.add(value));
    return versions;
  }

  /** True if one of those passes, and unknown if there are none. */
  <V> TruthValue test(Selectable<V> parts, V viewer, Predicate<Object> test) {
    TruthValue result = TruthValue.UNKNOWN;
    for (int at = parts.first(whole, viewer); at >= 0; at = parts.next(at, viewer)) {
      if (test.test(parts.data(at))) {
        return TruthValue.TRUE;
      }
      result = TruthValue.FALSE;
    }
    for (int at = isDotted ? parts.first(head, viewer) : -1; at >= 0; at = parts.next(at, viewer)) {
      Object value = inside(parts.data(at));
      if (value != null && test.test(value)) {
        return TruthValue.TRUE;
      }
      result = value == null ? result : TruthValue.FALSE;
    }
    return result;
  }

  @Override
  public String toString() {
    return Stream.concat(Stream.of(head), keys.stream())
        .map(SelectorLexer::quoteName)
        .collect(Collectors.joining("."));
  }
}
