package io.defcon.process.internal.parent;

import io.defcon.Event;
import io.defcon.Part;
import io.defcon.internal.childjvm.RetainedSize;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.process.internal.wire.UnitCall;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Describes a delivery to a child: its number, and what the unit would get from the usual reads.
 */
final class EventViewWriter {
  /** So many names are searched one by one, and have a bit each to say whether they grant. */
  private static final int FEW = Long.SIZE;

  /** Past the first few, what a view's names may come to, and likewise its values. */
  private static final long MAX_BULK = 256 << 10;

  private static final int NAME_BULK = 48;
  private static final int MAX_NAME = 256;
  private static final long MAX_VALUE = 2_048;

  private EventViewWriter() {}

  /**
   * Adds the event's number, which it also gives; how many names follow, or -1 if the unit must
   * ask; which of those grant privileges when read, as bits; and each name with its value.
   */
  static long write(
      Event event, boolean lent, ParentReferences references, List<@Nullable Object> out) {
    int head = out.size();
    Collections.addAll(out, null, null, null);
    int pairs = out.size();
    boolean whole = true;
    long small = 0;
    long granting = 0;
    long nameBulk = 0;
    long valueBulk = 0;
    Map<String, Integer> laterNames = Map.of();
    List<Object> large = List.of();
    for (Part part : TransferAccess.visibleParts(event)) {
      Object value = part.data();
      long size = RetainedSize.of(value, MAX_VALUE);
      small += Math.min(size, MAX_VALUE) + part.name().length();
      if (size > MAX_VALUE) {
        large = large.isEmpty() ? new ArrayList<>() : large;
        large.add(value);
      }
      whole &= nameBulk <= MAX_BULK && part.name().length() <= MAX_NAME;
      // The unit asks for a value that is left out, since reading it fails, grants or costs much.
      int earlier = whole ? placeOf(part.name(), out, pairs, laterNames) : -1;
      if (earlier >= 0) {
        out.set(earlier + 1, null);
      } else if (whole && out.size() - pairs < 2 * FEW) {
        granting |= TransferAccess.carriesPrivileges(part) ? 1L << ((out.size() - pairs) / 2) : 0;
        out.add(part.name());
        out.add(size <= MAX_VALUE ? value : null);
      } else if (whole) {
        boolean sent =
            size <= MAX_VALUE && valueBulk <= MAX_BULK && !TransferAccess.carriesPrivileges(part);
        nameBulk += NAME_BULK + part.name().length();
        valueBulk += sent ? size : 0;
        laterNames = laterNames.isEmpty() ? new HashMap<>() : laterNames;
        laterNames.put(part.name(), out.size());
        out.add(part.name());
        out.add(sent ? value : null);
      }
    }
    if (!whole) {
      out.subList(pairs, out.size()).clear();
    }
    long number = lent ? UnitCall.LENT : references.received(event, small, large);
    out.set(head, number);
    out.set(head + 1, whole ? (out.size() - pairs) / 2 : -1);
    out.set(head + 2, granting);
    return number;
  }

  private static int placeOf(
      String name, List<@Nullable Object> out, int pairs, Map<String, Integer> laterNames) {
    for (int i = pairs; i < Math.min(out.size(), pairs + 2 * FEW); i += 2) {
      if (name.equals(out.get(i))) {
        return i;
      }
    }
    return laterNames.isEmpty() ? -1 : laterNames.getOrDefault(name, -1);
  }

  /** Adds the entries of a config that are too small to be worth asking for. */
  static void write(Map<String, Object> config, List<@Nullable Object> out) {
    config.entrySet().stream()
        .filter(
            entry ->
                entry.getKey().length() <= MAX_NAME
                    && RetainedSize.of(entry.getValue(), MAX_VALUE) <= MAX_VALUE)
        .limit(FEW)
        .forEach(entry -> Collections.addAll(out, entry.getKey(), entry.getValue()));
  }
}
