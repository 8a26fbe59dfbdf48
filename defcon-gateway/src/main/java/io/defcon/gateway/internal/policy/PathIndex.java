package io.defcon.gateway.internal.policy;

import io.defcon.gateway.internal.common.HttpProblem;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Finds in an event the paths that policies name, and the fields that differ from those only in
 * case or punctuation. Immutable.
 */
final class PathIndex {
  /**
   * A field that is at a named path, or nearly.
   *
   * @param actual its keys and positions, between dots
   * @param outermost the array that it is in, or else {@code actual}
   * @param isPlain whether a filter would find it by {@code actual}
   */
  record Sighting(String named, String actual, String outermost, boolean isPlain, Object value) {
    boolean isExact() {
      return named.equals(actual);
    }

    boolean isInArray() {
      return outermost.length() < actual.length();
    }
  }

  // One long key or many spellings could multiply an array past the heap. So the sightings of a
  // walk may take about so many bytes, and so many more for each field that it passes.
  private static final long FREE_BYTES = 4 << 20;
  private static final int BYTES_PER_STEP = 96;
  private static final int SIGHTING_BYTES = 32;

  private final NavigableMap<String, List<String>> byFolded = new TreeMap<>();

  /** Takes each path once. */
  PathIndex(Collection<String> paths) {
    paths.forEach(
        path -> byFolded.computeIfAbsent(fold(path), any -> new ArrayList<>(1)).add(path));
  }

  /** The letters and digits, in one case. */
  static String fold(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char letter = text.charAt(i);
      if (letter >= 0x80) {
        return foldUnicode(text);
      } else if (Character.isLetterOrDigit(letter)) {
        folded.append(Character.toLowerCase(letter));
      }
    }
    return folded.toString();
  }

  private static String foldUnicode(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    Normalizer.normalize(text, Normalizer.Form.NFKC)
        .toUpperCase(Locale.ROOT)
        .codePoints()
        .filter(letter -> Character.isLetterOrDigit(letter) || isMark(letter))
        .forEach(letter -> folded.appendCodePoint(Character.toLowerCase(letter)));
    return folded.toString();
  }

  /** Many scripts write their vowels with these. */
  private static boolean isMark(int letter) {
    int type = Character.getType(letter);
    return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
  }

  List<Sighting> find(Map<String, Object> event) {
    List<Sighting> found = new ArrayList<>();
    if (byFolded.isEmpty()) {
      return found;
    }
    Walk counting = new Walk(found, true);
    counting.inside("", event);
    if (counting.metArray) {
      new Walk(found, false).inside("", event);
    }
    return found;
  }

  /** Goes only where some path could still end. */
  private final class Walk {
    private final List<Sighting> found;

    /** Without positions it finds {@code stops.0.price} for {@code stops.price}. */
    private final boolean withPositions;

    private final List<String> steps = new ArrayList<>();

    /** How many of the steps lead to the outermost array, if it is in one. */
    private int toArray;

    private boolean metArray;
    private long room = FREE_BYTES;

    Walk(List<Sighting> found, boolean withPositions) {
      this.found = found;
      this.withPositions = withPositions;
    }

    void inside(String folded, Object value) {
      if (value instanceof Map<?, ?> object) {
        object.forEach((key, member) -> step(folded, (String) key, (String) key, member));
      } else if (value instanceof List<?> array) {
        int before = toArray;
        toArray = before == 0 ? steps.size() : before;
        metArray = true;
        for (int i = 0; i < array.size(); i++) {
          String position = Integer.toString(i);
          step(folded, position, withPositions ? position : "", array.get(i));
        }
        toArray = before;
      }
    }

    /** A key with dots counts as the path that it spells, so a named path can end within it. */
    private void step(String above, String key, String spelt, Object value) {
      room += BYTES_PER_STEP;
      String folded = above;
      int start = 0;
      for (int dots = 0; true; dots++) {
        int dot = dots < PolicyRule.MAX_STEPS ? spelt.indexOf('.', start) : -1;
        folded = folded.concat(fold(spelt.substring(start, dot < 0 ? spelt.length() : dot)));
        Map.Entry<String, List<String>> next = byFolded.ceilingEntry(folded);
        if (next == null || !next.getKey().startsWith(folded)) {
          return;
        }
        steps.add(dot < 0 ? key : key.substring(0, dot));
        if (next.getKey().length() == folded.length() && (withPositions || isInElement(spelt))) {
          note(next.getValue(), value, dot < 0);
        }
        if (dot < 0) {
          inside(folded, value);
        }
        steps.remove(steps.size() - 1);
        if (dot < 0) {
          return;
        }
        start = dot + 1;
      }
    }

    private boolean isInElement(String spelt) {
      return toArray > 0 && !spelt.isEmpty();
    }

    /** An object {@code title} that has the key {@code _} is no misspelling of {@code title._}. */
    private static boolean leadsTo(String named, String actual, Object value) {
      return value instanceof Map<?, ?> object
          && named.startsWith(actual + '.')
          && object.containsKey(named.substring(actual.length() + 1).split("\\.", 2)[0]);
    }

    private void note(List<String> paths, Object value, boolean isWholeKey) {
      String actual = String.join(".", steps);
      String outermost = toArray == 0 ? actual : String.join(".", steps.subList(0, toArray));
      room -= (long) paths.size() * SIGHTING_BYTES + actual.length() + outermost.length();
      if (room < 0) {
        throw new HttpProblem(
            413,
            "An event has too many fields that differ only in case or punctuation from "
                + HttpProblem.quote(paths.get(0))
                + ", which a policy names. Spell them alike, or split the event.");
      }
      boolean isPlain =
          isWholeKey && (steps.size() == 1 || steps.stream().noneMatch(key -> key.contains(".")));
      for (String named : paths) {
        // Paths that are all punctuation have nothing to be alike in.
        if (named.equals(actual) || !(fold(named).isEmpty() || leadsTo(named, actual, value))) {
          found.add(new Sighting(named, actual, outermost, isPlain, value));
        }
      }
    }
  }
}
