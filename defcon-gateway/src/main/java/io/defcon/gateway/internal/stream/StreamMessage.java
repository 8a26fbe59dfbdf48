package io.defcon.gateway.internal.stream;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.defcon.internal.transfer.ByteBacklog;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object for a stream.
 *
 * @param subscription null for what concerns the whole stream
 * @param seq how far a stream of one subscription has got with it
 * @param position the same for a stream of all a client's subscriptions
 */
public record StreamMessage(
    @Nullable String subscription, long seq, long position, SharedPayload payload) {
  /** For a place that it does not have. */
  static final long NOWHERE = -1;

  /** About what a message costs beside its payload, in a queue and on the wire. */
  static final int OVERHEAD_BYTES = 96;

  public static final int MAX_COPIED_BYTES = 16 << 10;

  /** One about the whole stream, of either kind, from which a client would resume at a place. */
  public static StreamMessage at(long place, SharedPayload payload) {
    return new StreamMessage(null, place, place, payload);
  }

  boolean isMatch() {
    return payload.type.equals("match");
  }

  int weight() {
    return OVERHEAD_BYTES + payload.json.length;
  }

  void enter(ByteBacklog backlog) {
    backlog.add(payload.enter(backlog) ? weight() : OVERHEAD_BYTES);
  }

  void leave(ByteBacklog backlog) {
    backlog.remove(payload.leave(backlog) ? weight() : OVERHEAD_BYTES);
  }

  /**
   * The JSON between two ASCII texts. A large payload is not copied, since many streams may be
   * stalled on it.
   */
  public List<ByteBuffer> between(String before, @Nullable String id, String after) {
    // The gateway made all that is in the head.
    byte[] head =
        (before
                + "{\"type\":\""
                + payload.type
                + (id == null ? "" : "\",\"id\":\"" + id)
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
