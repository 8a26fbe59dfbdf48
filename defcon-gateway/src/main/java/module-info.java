/** Publishing and subscribing with JSON over HTTPS and WebSocket, under a runtime's labels. */
@SuppressWarnings("requires-automatic") // Neither Micrometer nor Bucket4j is a module yet.
module io.defcon.gateway {
  requires transitive io.defcon;
  requires com.fasterxml.jackson.core; // For io.defcon.formats, to which it is optional.
  requires io.defcon.formats;
  requires io.defcon.micrometer;
  requires io.github.bucket4j.core;
  requires micrometer.registry.prometheus;
  requires org.bouncycastle.pkix;
  requires org.bouncycastle.provider;
  requires org.eclipse.jetty.websocket.core.server;
  requires static org.jspecify;

  exports io.defcon.gateway;
  exports io.defcon.gateway.tls;
}
