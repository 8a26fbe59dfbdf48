package io.defcon.gateway;

import io.defcon.gateway.tls.Certified;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;

/**
 * Lets clients outside the JVM publish and subscribe, with JSON over HTTPS and WebSocket. It serves
 * its own description at {@code /openapi.json}. Thread-safe. Its threads are daemons; close it
 * before its runtime.
 */
public final class Gateway implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  final Services services;
  final WebServer server;
  private final Directory directory;
  private final InetSocketAddress address;
  private boolean closed;

  Gateway(Services services, Directory directory, WebServer server, InetSocketAddress address) {
    this.services = services;
    this.directory = directory;
    this.server = server;
    this.address = address;
  }

  /**
   * Starts describing a gateway, to which nobody has access yet.
   *
   * @param server the key and certificate that it shows to clients
   * @param state a folder of its own, where it keeps the policies that clients install
   */
  public static GatewayBuilder builder(Certified server, Path state) {
    return new GatewayBuilder(server, state);
  }

  /** Where it listens, such as {@code https://127.0.0.1:8443}. */
  public URI uri() {
    String host = address.getAddress().getHostAddress().replaceFirst("%.*", "");
    return URI.create(
        "https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + address.getPort());
  }

  /**
   * Refuses new requests, lets the runtime deliver what was accepted, and closes each stream with a
   * reason. It waits up to 3 s for each of these. Do not call it from a handler of the runtime's.
   */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    PolicyStore store = services.store();
    try (store) {
      try {
        server.router.shut(PATIENCE);
        services.defcon().awaitIdle(PATIENCE);
      } finally {
        services.outboxes().close(PATIENCE);
        directory.close();
        server.stop();
      }
    } catch (IOException e) {
      services.notices().accept("closing failed: " + e.getMessage());
    }
  }
}
