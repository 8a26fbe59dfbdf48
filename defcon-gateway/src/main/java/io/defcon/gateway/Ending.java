package io.defcon.gateway;

import java.util.Locale;
import org.eclipse.jetty.websocket.core.CloseStatus;

/** Why the gateway closes a stream, with the code that a WebSocket gives for it. */
enum Ending {
  TOO_SLOW(
      CloseStatus.POLICY_VIOLATION,
      "You fell too far behind, and missed events. Read faster, or subscribe to less."),
  DELETED(CloseStatus.NORMAL, "The subscription was deleted."),
  EXPIRED(CloseStatus.POLICY_VIOLATION, "Your certificate expired. Connect with a new one."),
  UNEXPECTED_MESSAGE(CloseStatus.BAD_DATA, "A stream only sends. Publish with POST /v1/events."),
  SHUTDOWN(CloseStatus.SHUTDOWN, "The gateway is shutting down. Subscribe again when it is back.");

  final int code;
  private final String detail;

  Ending(int code, String detail) {
    this.code = code;
    this.detail = detail;
  }

  String reason() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Message message() {
    return Message.of("closed", JsonWriter.object("reason", reason(), "detail", detail));
  }
}
