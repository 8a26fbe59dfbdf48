package io.defcon.gateway.internal.http;

import static java.util.Objects.requireNonNullElse;

import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.auth.ClientAuthenticator;
import io.defcon.gateway.internal.common.GatewayContext;
import io.defcon.gateway.tls.Certified;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.eclipse.jetty.websocket.core.WebSocketComponents;

/** Jetty, set up for HTTP/1.1 over TLS and nothing else. */
public final class WebServer {
  static final Duration IDLE_TIME = Duration.ofSeconds(60);

  private static final int HEADER_BYTES = 32 << 10;
  private static final int ACCEPT_QUEUE = 1_024;

  private final Server server;
  private final ServerConnector connector;
  public final RequestRouter router;

  /** Without authorities it asks for no client certificate. */
  public WebServer(
      InetSocketAddress address,
      Certified own,
      List<X509Certificate> authorities,
      ClientAuthenticator authenticator,
      GatewayContext context)
      throws IOException {
    QueuedThreadPool threads = new QueuedThreadPool();
    threads.setName("defcon-gateway");
    threads.setDaemon(true);
    server =
        new Server(threads, new ScheduledExecutorScheduler("defcon-gateway-timer", true), null);

    SslContextFactory.Server tls = new SslContextFactory.Server();
    tls.setSslContext(own.context(authorities));
    tls.setIncludeProtocols("TLSv1.3", "TLSv1.2");
    tls.setWantClientAuth(!authorities.isEmpty());
    tls.setRenegotiationAllowed(false);

    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(HEADER_BYTES);
    // Else a token that differs in case from the connection's last would be read as that one.
    http.setHeaderCacheCaseSensitive(true);
    http.addCustomizer(new SecureRequestCustomizer(false));

    connector = new ServerConnector(server, tls, new HttpConnectionFactory(http));
    connector.setHost(address.getAddress().getHostAddress());
    connector.setPort(address.getPort());
    connector.setIdleTimeout(IDLE_TIME.toMillis());
    connector.setAcceptQueueSize(ACCEPT_QUEUE);
    connector.addBean(new HandshakeReporter(context));
    server.addConnector(connector);
    server.addBean(
        new NetworkConnectionLimit(context.limits().of(GatewayLimit.CONNECTIONS), server));

    WebSocketComponents sockets =
        new WebSocketComponents(null, null, server.getByteBufferPool(), null, null, threads);
    server.addBean(sockets);
    router = new RequestRouter(authenticator, context, sockets);
    server.setHandler(router);
    server.setErrorHandler(router::refuse);
  }

  /** Gives the port that it listens on. */
  public int start() throws IOException {
    try {
      server.start();
      return connector.getLocalPort();
    } catch (Exception e) {
      stop();
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw new IOException(
          "cannot listen on "
              + connector.getHost()
              + " at port "
              + connector.getPort()
              + " ("
              + cause.getMessage()
              + "); choose another host or port",
          e);
    }
  }

  public void stop() throws IOException {
    try {
      server.stop();
    } catch (Exception e) {
      throw new IOException("the server did not stop", e);
    }
  }
}
