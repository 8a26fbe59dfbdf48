package io.defcon.gateway;

import io.defcon.gateway.internal.auth.ClientAccount;
import io.defcon.gateway.internal.auth.ClientAuthenticator;
import io.defcon.gateway.internal.common.GatewayContext;
import io.defcon.gateway.internal.http.WebServer;
import io.defcon.gateway.internal.policy.PolicyStore;
import io.defcon.gateway.internal.stream.OpenStreams;
import io.defcon.gateway.tls.Certified;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Lets clients outside the JVM publish and subscribe, with JSON over HTTPS and WebSocket. It serves
 * its own description at {@code /openapi.json}. Thread-safe. Its threads are daemons; close it
 * before its runtime.
 */
public final class Gateway implements AutoCloseable {
  private static final long SWEEP_SECONDS = 15;

  final GatewayContext context;
  final OpenStreams openStreams;
  final WebServer server;
  private final PolicyStore store;
  private final ClientAuthenticator authenticator;
  private final InetSocketAddress address;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(OpenStreams::daemon);
  private boolean closed;

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
  Gateway(
      GatewayContext context,
      PolicyStore store,
      OpenStreams openStreams,
      ClientAuthenticator authenticator,
      WebServer server,
      InetSocketAddress address) {
    this.context = context;
    this.store = store;
    this.openStreams = openStreams;
    this.authenticator = authenticator;
    this.server = server;
    this.address = address;
    timer.scheduleWithFixedDelay(
        () -> sweep(Instant.now()), SWEEP_SECONDS, SWEEP_SECONDS, TimeUnit.SECONDS);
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
   * Refuses new requests, lets the runtime deliver what was accepted and what follows from it, and
   * sends each stream what it has and then a reason. It waits for as long as there is progress, and
   * gives up on what makes none for {@link io.defcon.Limit#DRAIN_TIME}, or at an interrupt. The
   * matches that it could not send go to {@link io.defcon.host.Listener#onUndelivered}. Do not call
   * it from a handler of the runtime's.
   */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    // An interrupt from before the call must not cost events, so it is put aside until the end.
    boolean interrupted = Thread.interrupted();
    Duration patience = context.transfer().drainTime();
    try (store) {
      boolean isWhole = false;
      try {
        openStreams.beginClosing();
        server.router.shut(patience);
        authenticator.forEach(ClientAccount::stopPublishing);
        isWhole = context.transfer().withoutRestartWaits(this::drain);
      } finally {
        timer.shutdown();
        openStreams.close(patience, isWhole);
        authenticator.forEach(ClientAccount::close);
        interrupted |= Thread.interrupted(); // The server could not stop its threads.
        server.stop();
      }
    } catch (IOException e) {
      context.notices().accept("closing failed: " + e.getMessage());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Looks at all that depends on time: streams, subscriptions and policies. */
  void sweep(Instant now) {
    openStreams.sweep(now);
    authenticator.forEach(account -> account.sweep(now));
  }

  private boolean drain() {
    if (context.transfer().drain()) {
      return true;
    }
    context
        .notices()
        .accept(
            "the runtime had not finished when the gateway closed, with "
                + context.defcon().counters().backlog()
                + " events waiting, so its streams may miss some; look for a unit that is stuck or in a loop, or raise drain-time");
    return false;
  }
}
