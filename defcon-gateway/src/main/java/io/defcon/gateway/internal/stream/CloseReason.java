package io.defcon.gateway.internal.stream;

import io.defcon.gateway.internal.json.GatewayJson;
import java.util.Locale;

/**
 * Why the gateway closes a stream, with the code that a WebSocket gives for it. After 1001 or 1008
 * Jetty would drop the connection at once, and a ping from the client could then destroy all that
 * it has not read.
 */
public enum CloseReason {
  TOO_SLOW(
      4008,
      "You fell too far behind. Resume from your last id, and read faster or subscribe to less."),
  DELETED(1000, "The subscription was deleted."),
  EXPIRED(4401, "Your certificate expired. Connect with a new one."),
  UNEXPECTED_MESSAGE(4003, "A stream only sends. Publish with POST /v1/events."),
  SHUTDOWN(4001, "The gateway is shutting down. Subscribe again when it is back.");

  public final int code;
  private final String detail;

  CloseReason(int code, String detail) {
    this.code = code;
    this.detail = detail;
  }

  public String reason() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  StreamMessage message(long unsent) {
    return StreamMessage.at(
        StreamMessage.NOWHERE,
        SharedPayload.of(
            "closed", GatewayJson.object("reason", reason(), "detail", detail, "unsent", unsent)));
  }
}
