package io.defcon.internal.flow;

import io.defcon.internal.filter.PartPath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The objects that one principal uses for the names of parts, if those are not all literals. Each
 * is paired with the JVM's own object for its text, which shapes know by a comparison of pointers.
 *
 * <p>It decides only how long a call takes. A port's threads may race on it, and then learn less.
 */
@SuppressWarnings("ReferenceEquality")
final class NameAliases {
  private static final int MAX_NAMES = 32;
  private static final int MAX_LENGTH = 64;
  private static final int MISSES_PER_CANDIDATE = 64;
  private static final String[] NONE = {};

  /**
   * Each alias and then its name, in the order of use. The array is replaced, and never written.
   */
  private volatile String[] pairs = NONE;

  /** Where the last was found. Most callbacks use the same names in the same order. */
  private int last;

  /** A name is learnt when its object comes a second time, so those made for one call never are. */
  private @Nullable String candidate;

  private int misses;
  private boolean tooMany;

  /** The interned name, or else the one given. */
  String interned(String name) {
    String[] all = pairs;
    int at = last;
    if (at < all.length && all[at] == name) {
      return all[at + 1];
    }
    at = at + 2 < all.length ? at + 2 : 0;
    if (at < all.length && all[at] == name) {
      last = at;
      return all[at + 1];
    }
    return search(all, name);
  }

  private String search(String[] all, String name) {
    for (int at = 0; at < all.length; at += 2) {
      if (all[at] == name) {
        last = at;
        return all[at + 1];
      }
    }
    note(name);
    return name;
  }

  private void note(@Nullable String name) {
    if (name != null && name == candidate) {
      candidate = null;
      learn(name);
    } else if (!tooMany && (candidate == null || ++misses % MISSES_PER_CANDIDATE == 0)) {
      candidate = name != null && name.length() <= MAX_LENGTH ? name : null;
    }
  }

  private void learn(String name) {
    List<String> more = new ArrayList<>(List.of(pairs));
    int at = Math.min(last + 2, more.size());
    more.addAll(at, List.of(name, PartPath.interned(name)));
    tooMany = more.size() > 2 * MAX_NAMES;
    pairs = tooMany ? NONE : more.toArray(NONE);
    last = at;
  }
}
