package io.defcon.gateway.internal.stream;

import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.internal.transfer.ByteBacklog;
import java.util.IdentityHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The end of a message, which all who see the same of an event share. Thread-safe. */
public final class SharedPayload {
  final String type;

  /** Members, with the closing brace. */
  final byte[] json;

  /** How many of each backlog's messages have it, so that its bytes count once in each. */
  private @Nullable IdentityHashMap<ByteBacklog, Integer> holders;

  /** Takes a whole object. */
  SharedPayload(String type, byte[] object) {
    this.type = type;
    this.json = object;
    json[0] = ',';
  }

  public static SharedPayload of(String type, Map<String, Object> members) {
    return new SharedPayload(type, GatewayJson.write(members));
  }

  static SharedPayload missed(long count, String detail) {
    return of("missed", GatewayJson.object("count", count, "detail", detail));
  }

  /** True if that backlog did not have it. */
  synchronized boolean enter(ByteBacklog backlog) {
    if (holders == null) {
      holders = new IdentityHashMap<>(4);
    }
    return holders.merge(backlog, 1, Integer::sum) == 1;
  }

  /** True if that backlog has it no more. */
  synchronized boolean leave(ByteBacklog backlog) {
    if (holders == null
        || holders.computeIfPresent(backlog, (any, count) -> count == 1 ? null : count - 1)
            != null) {
      return false;
    } else if (holders.isEmpty()) {
      holders = null; // It may be kept for long, and a map never shrinks.
    }
    return true;
  }
}
