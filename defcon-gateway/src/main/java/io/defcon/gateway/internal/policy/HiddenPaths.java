package io.defcon.gateway.internal.policy;

import io.defcon.Label;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The paths that policies hide in one event. A key that has dots itself counts as the path that it
 * spells.
 */
final class HiddenPaths {
  private final NavigableMap<String, Label> hidden = new TreeMap<>();

  void add(String path, Label label) {
    hidden.merge(path, label, Label::join);
  }

  /** False if no path can concern a field of this name. */
  boolean mayTouch(String name) {
    String next = hidden.ceilingKey(name);
    return (next != null && next.startsWith(name)) || (!hidden.isEmpty() && name.contains("."));
  }

  /** The label of the policies that name just this path, if any do. */
  @Nullable Label labelFor(String path) {
    return hidden.get(path);
  }

  /** The least label that anything at a path gets. An array has that of all the paths into it. */
  Label labelAt(String path, boolean isArray, Label outer) {
    Label own = outer.join(hidden.getOrDefault(path, outer));
    int dot = path.indexOf('.');
    for (int steps = 1; dot >= 0 && steps <= PolicyRule.MAX_STEPS; steps++) {
      own = own.join(hidden.getOrDefault(path.substring(0, dot), own));
      dot = path.indexOf('.', dot + 1);
    }
    return isArray ? below(path).values().stream().reduce(own, Label::join) : own;
  }

  private Map<String, Label> below(String path) {
    return hidden.subMap(path + '.', path + (char) ('.' + 1));
  }

  /** The pieces of a value by their labels, the least first. */
  Map<Label, Object> split(String path, Object value, Label outer) {
    Label own = labelAt(path, false, outer);
    if (!(value instanceof Map || value instanceof List) || below(path).isEmpty()) {
      return Map.of(own, value);
    }
    if (!(value instanceof Map<?, ?> object) || object.isEmpty()) {
      // A gap in an array would show that something was there. So would the lack of an empty
      // object, since one whose members are all hidden is left out.
      return Map.of(labelAt(path, true, outer), value);
    }
    Map<Label, Map<Object, Object>> pieces = new LinkedHashMap<>();
    pieces.put(own, new LinkedHashMap<>());
    for (Map.Entry<?, ?> member : object.entrySet()) {
      split(path + '.' + member.getKey(), member.getValue(), own)
          .forEach(
              (label, piece) ->
                  pieces
                      .computeIfAbsent(label, any -> new LinkedHashMap<>())
                      .put(member.getKey(), piece));
    }
    pieces.values().removeIf(Map::isEmpty);
    return Collections.unmodifiableMap(pieces);
  }
}
