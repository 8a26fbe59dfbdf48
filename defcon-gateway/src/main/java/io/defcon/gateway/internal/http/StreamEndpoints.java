package io.defcon.gateway.internal.http;

import static java.util.Objects.requireNonNullElse;

import io.defcon.gateway.internal.common.GatewayMeters;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.stream.ClientSubscriber;
import io.defcon.gateway.internal.stream.StreamIds;
import io.defcon.gateway.internal.stream.StreamQueue;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.websocket.core.WebSocketComponents;
import org.eclipse.jetty.websocket.core.server.Handshaker;
import org.jspecify.annotations.Nullable;

/** The requests that open a stream, as a WebSocket or as server-sent events. */
final class StreamEndpoints {
  private static final String AFTER = "after";
  private static final String LAST_EVENT_ID = "Last-Event-ID";

  private final Handshaker handshaker = Handshaker.newInstance();
  private final GatewayMeters meters;
  private final WebSocketComponents sockets;

  StreamEndpoints(GatewayMeters meters, WebSocketComponents sockets) {
    this.meters = meters;
    this.sockets = sockets;
  }

  /** All of the client's subscriptions, or with a selector one of the stream's own. */
  void all(ClientCall call) {
    ClientSubscriber subscriber = call.account().subscriber();
    Map<String, List<String>> query =
        call.exchange().query("selector", "endorsedBy", "asPublished", AFTER);
    String lastId = lastId(call, query);
    query.remove(AFTER);
    if (query.isEmpty()) {
      open(call, call.account().named().subscriber().streamAll(lastId, call.until()));
      return;
    }
    String selector = only(query, "selector");
    if (selector == null) {
      throw new HttpProblem(
          400, "These parameters refine a selector. Add selector=TRUE, or another.");
    }
    Map<String, Object> wanted =
        GatewayJson.object(
            "selector", selector, "endorsedBy", query.getOrDefault("endorsedBy", List.of()));
    String asPublished = only(query, "asPublished");
    if (asPublished != null) {
      wanted.put(
          "asPublished",
          asPublished.matches("true|false") ? Boolean.valueOf(asPublished) : asPublished);
    }
    open(call, subscriber.streamOwn(subscriber.parse(wanted), lastId, call.until()));
  }

  void one(ClientCall call) {
    ClientSubscriber subscriber = call.account().named().subscriber();
    String lastId = lastId(call, call.exchange().query(AFTER));
    if (!lastId.isEmpty() && !StreamIds.COUNT.matcher(lastId).matches()) {
      throw new HttpProblem(
          400, "Give as 'after' or Last-Event-ID the 'seq' of the last match you had.");
    }
    open(call, subscriber.streamOne(call.item(), lastId, call.until()));
  }

  /** Empty if the client gives none. */
  private static String lastId(ClientCall call, Map<String, List<String>> query) {
    String asked = only(query, AFTER);
    // A browser that reconnects repeats its first address, so the header is the newer.
    String header = call.exchange().request.getHeaders().get(LAST_EVENT_ID);
    return header == null || header.isEmpty() ? requireNonNullElse(asked, "") : header;
  }

  private static @Nullable String only(Map<String, List<String>> query, String name) {
    List<String> values = query.get(name);
    if (values != null && values.size() != 1) {
      throw new HttpProblem(400, "Give the parameter '" + name + "' one value.");
    }
    return values == null ? null : values.get(0);
  }

  /** The queue fills already, so nothing is missed that was published after the answer came. */
  private void open(ClientCall call, StreamQueue queue) {
    WebExchange exchange = call.exchange();
    if (!exchange.request.getHeaders().contains(HttpHeader.UPGRADE, "websocket")) {
      meters.answered(200);
      exchange.request.addFailureListener(failure -> queue.abort());
      queue.start(new ServerSentStream(queue, exchange.response, exchange.callback));
    } else if (upgrade(exchange, queue)) {
      meters.answered(101);
    } else {
      queue.abort();
      exchange.response.getHeaders().put(HttpHeader.SEC_WEBSOCKET_VERSION, "13");
      throw new HttpProblem(400, "The WebSocket handshake is faulty. Use a client for RFC 6455.");
    }
  }

  private boolean upgrade(WebExchange exchange, StreamQueue queue) {
    // If the answer cannot be written, no socket opens and none is said to close.
    Request.addCompletionListener(
        exchange.request,
        failure -> {
          if (failure != null) {
            queue.abort();
          }
        });
    try {
      return handshaker.upgradeRequest(
          (request, response, callback) -> {
            // Compressing one party's text with another's secrets would show them in the sizes.
            response.setExtensions(List.of());
            return new WebSocketStream(queue);
          },
          exchange.request,
          exchange.response,
          exchange.callback,
          sockets,
          settings -> {
            settings.setIdleTimeout(WebServer.IDLE_TIME);
            settings.setOutputBufferSize(16 << 10);
          });
    } catch (RuntimeException e) {
      return false;
    }
  }
}
