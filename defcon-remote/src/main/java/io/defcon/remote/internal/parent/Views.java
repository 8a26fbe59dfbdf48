package io.defcon.remote.internal.parent;

import io.defcon.Event;
import io.defcon.Part;
import io.defcon.internal.site.Access;
import io.defcon.internal.site.Bulk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes a delivery to a child: its number, and what the unit would get from the usual reads.
 */
final class Views {
  private static final int MAX_PARTS = 64;
  private static final int MAX_NAME = 256;
  private static final long MAX_VALUE = 2_048;

  private Views() {}

  static void write(Event event, Holdings holdings, List<@Nullable Object> out) {
    Map<String, @Nullable Object> view = new LinkedHashMap<>();
    boolean whole = true;
    long small = 0;
    List<Object> large = new ArrayList<>(0);
    for (Part part : Access.visibleParts(event)) {
      Object value = part.data();
      long size = Bulk.of(value, MAX_VALUE);
      small += Math.min(size, MAX_VALUE) + part.name().length();
      if (size > MAX_VALUE) {
        large.add(value);
      }
      whole &= view.size() < MAX_PARTS && part.name().length() <= MAX_NAME;
      if (whole) {
        // The unit asks for the others, since reading them grants something, fails or costs much.
        boolean plain =
            size <= MAX_VALUE && !Access.carriesPrivileges(part) && !view.containsKey(part.name());
        view.put(part.name(), plain ? value : null);
      }
    }
    out.add(holdings.received(event, small, large));
    out.add(whole ? view.size() : -1);
    if (whole) {
      view.forEach((name, value) -> Collections.addAll(out, name, value));
    }
  }

  /** Adds the entries of a config that are too small to be worth asking for. */
  static void write(Map<String, Object> config, List<@Nullable Object> out) {
    config.entrySet().stream()
        .filter(
            entry ->
                entry.getKey().length() <= MAX_NAME
                    && Bulk.of(entry.getValue(), MAX_VALUE) <= MAX_VALUE)
        .limit(MAX_PARTS)
        .forEach(entry -> Collections.addAll(out, entry.getKey(), entry.getValue()));
  }
}
