package io.defcon.benchmarks.web;

import io.defcon.gateway.BearerToken;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.WebSocketClient;
import io.vertx.core.http.WebSocketClientOptions;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.net.PfxOptions;
import java.io.ByteArrayOutputStream;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** The subscribers: a WebSocket over TLS for each, all read by one thread. */
final class WebSubscribers implements AutoCloseable {
  final AtomicLong matches = new AtomicLong();
  private final AtomicLong faults = new AtomicLong();
  private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));

  /** Vert.x closes a client that has become garbage. */
  private final WebSocketClient client;

  WebSubscribers(int port, X509Certificate authority, List<BearerToken> tokens) throws Exception {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setCertificateEntry("ca", authority);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    store.store(bytes, "public".toCharArray());
    client =
        vertx.createWebSocketClient(
            new WebSocketClientOptions()
                .setSsl(true)
                .setTrustOptions(
                    new PfxOptions()
                        .setValue(Buffer.buffer(bytes.toByteArray()))
                        .setPassword("public"))
                .setMaxConnections(tokens.size()));
    for (BearerToken token : tokens) {
      client
          .webSocket()
          .textMessageHandler(this::take)
          .connect(
              new WebSocketConnectOptions()
                  .setHost("127.0.0.1")
                  .setPort(port)
                  .setURI("/v1/events")
                  .setAllowOriginHeader(false)
                  .addHeader("Authorization", "Bearer " + token.secret()))
          .await(1, TimeUnit.MINUTES);
    }
  }

  private void take(String message) {
    if (message.startsWith("{\"type\":\"match\"") && !message.contains("cargo")) {
      matches.incrementAndGet();
    } else if (!message.startsWith("{\"type\":\"hello\"")) {
      faults.incrementAndGet();
    }
  }

  /** Waits for exactly this many matches in all, and throws for a leak, a loss or a cut-off. */
  void await(long expected) {
    long start = System.nanoTime();
    while (matches.get() < expected
        && faults.get() == 0
        && System.nanoTime() - start < TimeUnit.MINUTES.toNanos(1)) {
      LockSupport.parkNanos(100_000);
    }
    if (matches.get() != expected || faults.get() > 0) {
      throw new IllegalStateException(
          "Expected "
              + expected
              + " matches, and got "
              + matches
              + " and "
              + faults
              + " other messages.");
    }
  }

  @Override
  public void close() {
    client.close().await();
    vertx.close().await();
  }
}
