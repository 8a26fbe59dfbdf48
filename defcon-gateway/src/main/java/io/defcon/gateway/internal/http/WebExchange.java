package io.defcon.gateway.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.gateway.internal.auth.ClientQuota;
import io.defcon.gateway.internal.common.GatewayContext;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.json.GatewayJson;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** One request and its answer. */
final class WebExchange {
  static final String JSON = "application/json";

  /** How much of a refused body is skipped, so that its sender gets to read the refusal. */
  private static final long MAX_SKIPPED_BYTES = 64 << 20;

  /** A smaller answer costs less than its connection does. */
  private static final int LARGE_ANSWER_BYTES = 32 << 10;

  final Request request;
  final Response response;
  final Callback callback;
  private final GatewayContext context;
  private @Nullable ClientQuota payer;

  WebExchange(Request request, Response response, Callback callback, GatewayContext context) {
    this.request = request;
    this.response = response;
    this.callback = callback;
    this.context = context;
    response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-store");
    response.getHeaders().put("X-Content-Type-Options", "nosniff");
  }

  /** Counts a large answer against its client, until that has taken it. */
  void chargeTo(ClientQuota quota) {
    payer = quota;
  }

  /** All the lines of a header as one, or null. */
  @Nullable String header(HttpHeader name) {
    HttpFields headers = request.getHeaders();
    return headers.contains(name) ? String.join(",", headers.getValuesList(name)) : null;
  }

  /** The values of each query parameter. Any but these is refused, so that none is ever ignored. */
  Map<String, List<String>> query(String... known) {
    String query = request.getHttpURI().getQuery();
    Map<String, List<String>> values = new HashMap<>();
    if (query == null) {
      return values;
    }
    try {
      Request.extractQueryParameters(request, UTF_8)
          .forEach(field -> values.put(field.getName(), field.getValues()));
    } catch (RuntimeException e) {
      throw new HttpProblem(400, "The query cannot be read. Write it as percent-encoded UTF-8.");
    }
    for (String name : values.keySet()) {
      if (!List.of(known).contains(name)) {
        throw new HttpProblem(
            400,
            "There is no parameter "
                + HttpProblem.quote(name)
                + " here. "
                + (known.length == 0 ? "Leave it out." : "Use " + String.join(", ", known) + "."));
      }
    }
    return values;
  }

  /** Runs a step, and answers for it if it throws. */
  void attempt(Runnable step) {
    try {
      step.run();
    } catch (HttpProblem problem) {
      refuse(problem);
    } catch (RuntimeException | VirtualMachineError e) {
      // The message could hold a client's text.
      StackTraceElement[] trace = e.getStackTrace();
      context
          .notices()
          .accept(
              "a request failed with "
                  + e.getClass().getName()
                  + (trace.length == 0 ? "" : " at " + trace[0]));
      refuse(new HttpProblem(500, "The gateway failed. Tell its operator."));
    }
  }

  void answer(int status, Object document) {
    answer(status, JSON, GatewayJson.write(document));
  }

  void answer(int status, String type, byte[] body) {
    if (payer == null || body.length < LARGE_ANSWER_BYTES) {
      write(status, type, body, callback);
      return;
    }
    AtomicLong unread = payer.unread;
    unread.addAndGet(body.length);
    write(status, type, body, Callback.from(() -> unread.addAndGet(-body.length), callback));
  }

  void answerNothing() {
    context.meters().answered(204);
    response.setStatus(204);
    callback.succeeded();
  }

  void refuse(HttpProblem problem) {
    boolean mayHaveBody =
        (request.getLength() > 0 || request.getHeaders().contains(HttpHeader.TRANSFER_ENCODING))
            && (Request.getContentBytesRead(request) > 0
                || !request.getHeaders().contains(HttpHeader.EXPECT));
    refuse(problem, mayHaveBody ? Callback.from(() -> skip(0), callback::failed) : callback);
  }

  /** For what the server itself refuses, after which nothing more can be read. */
  void refuse(HttpProblem problem, Callback then) {
    Map<String, Object> json =
        GatewayJson.object(
            "type",
            "about:blank",
            "title",
            HttpStatus.getMessage(problem.status),
            "status",
            problem.status,
            "detail",
            String.valueOf(problem.getMessage()));
    json.putAll(problem.members);
    if (problem.status == 401) {
      response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, problem.challenge());
    } else if (problem.status == 429 || problem.status == 503) {
      response.getHeaders().put(HttpHeader.RETRY_AFTER, "1");
    }
    write(problem.status, "application/problem+json", GatewayJson.write(json), then);
  }

  private void write(int status, String type, byte[] body, Callback then) {
    context.meters().answered(status);
    response.setStatus(status);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, type);
    response.write(true, ByteBuffer.wrap(body), then);
  }

  private void skip(long before) {
    long skipped = before;
    while (true) {
      Content.Chunk chunk = request.read();
      if (chunk == null) {
        long sofar = skipped;
        request.demand(() -> skip(sofar));
        return;
      }
      skipped += chunk.remaining();
      chunk.release();
      if (chunk.isLast() || Content.Chunk.isFailure(chunk) || skipped > MAX_SKIPPED_BYTES) {
        callback.succeeded();
        return;
      }
    }
  }
}
