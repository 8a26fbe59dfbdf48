package io.defcon.gateway.internal.http;

import io.defcon.gateway.internal.common.GatewayContext;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateExpiredException;
import java.security.cert.CertificateNotYetValidException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.io.ssl.SslHandshakeListener;
import org.jspecify.annotations.Nullable;

/** Tells the host why a client's certificate was refused, since TLS tells the client nothing. */
final class HandshakeReporter implements SslHandshakeListener {
  private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final GatewayContext context;

  /** Strangers can cause these, so each reason is told rarely. */
  private final Map<String, Long> toldAt = new ConcurrentHashMap<>();

  HandshakeReporter(GatewayContext context) {
    this.context = context;
  }

  @Override
  public void handshakeFailed(Event event, Throwable failure) {
    context.meters().failedHandshakes.increment();
    String reason = reason(failure);
    if (reason == null) {
      return;
    }
    long now = System.nanoTime();
    if (toldAt.merge(reason, now, (last, next) -> next - last > QUIET_NANOS ? next : last) == now) {
      context.notices().accept("a client's certificate was refused: " + reason);
    }
  }

  /** The messages could hold a client's text. */
  private static @Nullable String reason(Throwable failure) {
    String reason = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof CertificateExpiredException
          || cause instanceof CertificateNotYetValidException) {
        return "it has expired or is not valid yet; issue a new one";
      } else if (cause instanceof CertPathBuilderException) {
        return "no trusted CA issued it; trust its CA, or have the client send the intermediate certificates too";
      } else if (cause instanceof CertificateException) {
        reason =
            "it is not one for a TLS client, or its signature is bad; issue one for clientAuth";
      }
    }
    return reason;
  }
}
