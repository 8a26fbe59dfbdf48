package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.util.List;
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

  static final int MAX_COPIED_BYTES = 16 << 10;

  /** One about the whole stream. */
  static Message of(String type, Map<String, Object> members) {
    return new Message(null, 0, new Renderer.Payload(type, JsonWriter.write(members)));
  }

  int weight() {
    return OVERHEAD_BYTES + payload.json.length;
  }

  /**
   * The JSON between two ASCII texts. A large payload is not copied, since many streams may be
   * stalled on it.
   */
  List<ByteBuffer> between(String before, String after) {
    // The gateway made all that is in the head.
    byte[] head =
        (before
                + "{\"type\":\""
                + payload.type
                + (subscription == null
                    ? "\""
                    : "\",\"subscription\":\"" + subscription + "\",\"seq\":" + seq))
            .getBytes(US_ASCII);
    byte[] tail = after.getBytes(US_ASCII);
    if (payload.json.length > MAX_COPIED_BYTES) {
      List<ByteBuffer> pieces =
          List.of(ByteBuffer.wrap(head), ByteBuffer.wrap(payload.json), ByteBuffer.wrap(tail));
      return tail.length == 0 ? pieces.subList(0, 2) : pieces;
    }
    return List.of(
        ByteBuffer.allocate(head.length + payload.json.length + tail.length)
            .put(head)
            .put(payload.json)
            .put(tail)
            .flip());
  }
}
