package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object for a stream.
 *
 * @param subscription null for what concerns the whole stream
 */
record Message(@Nullable String subscription, long seq, Renderer.Payload payload) {
  /** About what a message costs beside its payload, in a queue and on the wire. */
  static final int OVERHEAD_BYTES = 96;

  /** One about the whole stream. */
  static Message of(String type, Map<String, Object> members) {
    return new Message(null, 0, new Renderer.Payload(type, JsonWriter.write(members)));
  }

  int weight() {
    return OVERHEAD_BYTES + payload.json.length;
  }

  /** The JSON between two ASCII texts. The gateway made all that is in the head. */
  byte[] between(String before, String after) {
    String head =
        before
            + "{\"type\":\""
            + payload.type
            + (subscription == null
                ? "\""
                : "\",\"subscription\":\"" + subscription + "\",\"seq\":" + seq);
    return ByteBuffer.allocate(head.length() + payload.json.length + after.length())
        .put(head.getBytes(US_ASCII))
        .put(payload.json)
        .put(after.getBytes(US_ASCII))
        .array();
  }
}
