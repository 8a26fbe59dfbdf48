package io.defcon.gateway.internal.stream;

import io.defcon.Part;
import io.defcon.formats.json.JsonValueWriter;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.GatewayJson;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Makes JSON of the parts that a subscriber sees, once for all who see the same. Thread-safe. */
public final class MatchRenderer {
  private static final int REMEMBERED = 4;

  /** No backlog counts what is remembered here, so only one of this size is. */
  private static final int LARGE_BYTES = 2 << 20;

  private final int maxBytes;
  private final Consumer<String> notices;
  private final AtomicLong unwritten = new AtomicLong();
  private final ThreadLocal<Deque<Seen>> recent = ThreadLocal.withInitial(ArrayDeque::new);

  private record Seen(List<Part> parts, SharedPayload payload) {}

  /**
   * Whatever a client may publish fits, though a number can grow a little as it is written. So does
   * a unit's event, unless it would take most of a backlog.
   */
  public MatchRenderer(LimitValues limits, Consumer<String> notices) {
    this.maxBytes =
        Math.max(
            2 * limits.of(GatewayLimit.EVENT_BYTES) + 64,
            Math.min(
                limits.of(GatewayLimit.BACKLOG_BYTES) / 2,
                limits.of(GatewayLimit.TOTAL_BACKLOG_BYTES) / 4));
    this.notices = notices;
  }

  public SharedPayload render(List<Part> parts) {
    Deque<Seen> seen = recent.get();
    for (Seen earlier : seen) {
      if (areSame(earlier.parts, parts)) {
        return earlier.payload;
      }
    }
    SharedPayload payload;
    try {
      payload = new SharedPayload("match", write(parts));
    } catch (IOException e) {
      payload = SharedPayload.missed(1, "The event could not be sent. " + e.getMessage());
      long count = unwritten.incrementAndGet();
      if (Long.bitCount(count) == 1) {
        notices.accept(
            "an event could not be written as JSON of up to "
                + maxBytes
                + " bytes, so its subscribers missed it ("
                + count
                + " so far); have its unit split it, or raise event-bytes");
      }
    }
    if (payload.json.length > LARGE_BYTES) {
      seen.removeIf(earlier -> earlier.payload.json.length > LARGE_BYTES);
    }
    if (seen.size() == REMEMBERED) {
      seen.removeLast();
    }
    seen.addFirst(new Seen(parts, payload));
    return payload;
  }

  @SuppressWarnings("ReferenceEquality") // Comparing values could take for ever.
  private static boolean areSame(List<Part> first, List<Part> second) {
    if (first.size() != second.size()) {
      return false;
    }
    for (int i = 0; i < first.size(); i++) {
      if (first.get(i) != second.get(i)) {
        return false;
      }
    }
    return true;
  }

  private byte[] write(List<Part> parts) throws IOException {
    JsonValueWriter writer = new JsonValueWriter(GatewayJson.DIALECT, maxBytes);
    writer.beginObject().key("event");
    Map<String, List<Object>> rivals = Map.of();
    if (haveDistinctHashes(parts)) {
      writer.beginObject();
      for (Part part : parts) {
        writer.key(part.name()).value(part.data());
      }
      writer.endObject();
    } else {
      Map<String, List<Object>> versions = new LinkedHashMap<>(2 * parts.size());
      for (Part part : parts) {
        versions.computeIfAbsent(part.name(), name -> new ArrayList<>(1)).add(part.data());
      }
      rivals = merge(writer, versions);
    }
    if (!rivals.isEmpty()) {
      writer.key("versions").value(rivals);
    }
    return writer.endObject().finish();
  }

  /** If so, no part has a second version, which is the usual case. */
  private static boolean haveDistinctHashes(List<Part> parts) {
    int[] hashes = new int[parts.size()];
    Arrays.setAll(hashes, i -> parts.get(i).name().hashCode());
    Arrays.sort(hashes);
    for (int i = 1; i < hashes.length; i++) {
      if (hashes[i - 1] == hashes[i]) {
        return false;
      }
    }
    return true;
  }

  /**
   * Writes an object. Versions of a member that are all objects are put together again. Of any
   * others it writes the oldest, and it returns the members where it had to choose.
   */
  private static Map<String, List<Object>> merge(
      JsonValueWriter writer, Map<String, List<Object>> members) throws IOException {
    Map<String, List<Object>> rivals = new LinkedHashMap<>();
    writer.beginObject();
    for (Map.Entry<String, List<Object>> member : members.entrySet()) {
      writer.key(member.getKey());
      List<Object> versions = member.getValue();
      boolean agree = versions.size() == 1;
      if (agree || !versions.stream().allMatch(JsonValueWriter::isObject)) {
        writer.value(versions.get(0));
      } else {
        Map<String, List<Object>> inner = new LinkedHashMap<>();
        for (Object version : versions) {
          ((Map<?, ?>) version)
              .forEach(
                  (key, value) ->
                      inner.computeIfAbsent((String) key, any -> new ArrayList<>(1)).add(value));
        }
        agree = merge(writer, inner).isEmpty();
      }
      if (!agree) {
        rivals.put(member.getKey(), versions);
      }
    }
    writer.endObject();
    return rivals;
  }
}
