package io.defcon.gateway.internal.http;

import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.auth.ClientQuota;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;

/** Collects a request's body without holding a thread, within the client's limits. */
final class BodyCollector implements Runnable {
  private static final Pattern TYPE =
      Pattern.compile(
          "application/(json|x-ndjson|jsonl)\\s*(;\\s*charset=\"?utf-8\"?\\s*)?",
          Pattern.CASE_INSENSITIVE);

  private final WebExchange exchange;
  private final ClientQuota quota;
  private final LimitValues limits;
  private final Consumer<ByteBuffer> then;
  private byte[] bytes = {};
  private int size;

  private BodyCollector(
      WebExchange exchange, ClientQuota quota, LimitValues limits, Consumer<ByteBuffer> then) {
    this.exchange = exchange;
    this.quota = quota;
    this.limits = limits;
    this.then = then;
  }

  /** Whether the body is JSON Lines. It throws if it is not that or JSON, as a form's is not. */
  static boolean isLines(WebExchange exchange) {
    String type = exchange.header(HttpHeader.CONTENT_TYPE);
    String encoding = exchange.header(HttpHeader.CONTENT_ENCODING);
    if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
      throw new HttpProblem(415, "The body is compressed. Send it as it is.");
    } else if (WebExchange.JSON.equals(type)) {
      return false;
    }
    Matcher known = TYPE.matcher(type == null ? "" : type);
    if (!known.matches()) {
      throw new HttpProblem(
          415, "Send UTF-8 with 'Content-Type: application/json', as 'curl --json' does.");
    }
    return !known.group(1).equalsIgnoreCase("json");
  }

  /** Calls {@code then} with the whole body, now or on another thread. It releases the bytes. */
  static void read(
      WebExchange exchange, ClientQuota quota, LimitValues limits, Consumer<ByteBuffer> then) {
    BodyCollector body = new BodyCollector(exchange, quota, limits, then);
    body.checkSize(exchange.request.getLength());
    body.run();
  }

  private void checkSize(long length) {
    limits.checkSize(GatewayLimit.BODY_BYTES, length, "The body is over %,d bytes.", "Split it.");
  }

  @Override
  public void run() {
    exchange.attempt(
        () -> {
          boolean whole;
          try {
            whole = fill();
          } catch (RuntimeException | Error e) {
            quota.release(size);
            throw e;
          }
          if (whole) {
            then.accept(ByteBuffer.wrap(bytes, 0, size));
          } else {
            exchange.request.demand(this);
          }
        });
  }

  /** Returns whether the body is whole. */
  private boolean fill() {
    for (Content.Chunk chunk = exchange.request.read();
        chunk != null;
        chunk = exchange.request.read()) {
      if (Content.Chunk.isFailure(chunk)) {
        exchange.request.fail(chunk.getFailure());
        throw new HttpProblem(
            chunk.isLast() ? 400 : 408, "The body broke off, and nothing was done. Send it again.");
      }
      try {
        int more = chunk.remaining();
        checkSize((long) size + more);
        quota.hold(more, size);
        size += more;
        if (size > bytes.length) {
          bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
        }
        chunk.getByteBuffer().get(bytes, size - more, more);
      } finally {
        chunk.release();
      }
      if (chunk.isLast()) {
        return true;
      }
    }
    return false;
  }
}
