package io.defcon.gateway.internal.stream;

import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.host.Port;

/**
 * One subscription of a client's. It has a port of its own, at the client's label. A client's ports
 * have one name, so they share an account. Thread-safe.
 */
public final class ClientSubscription {
  public final String id;
  final MatchLog.Source matches;

  /** About how many bytes it takes. */
  final long weight;

  /** A JSON object with members. As text it is a tenth of the size. */
  final String source;

  private final Port port;
  private final MatchLog log;
  private final OpenStreams openStreams;

  ClientSubscription(
      ClientSubscriber.Wanted wanted,
      boolean isListed,
      Port port,
      MatchLog log,
      OpenStreams openStreams) {
    this.matches = new MatchLog.Source(isListed);
    this.id = matches.id;
    this.weight = wanted.weight();
    this.source = wanted.source();
    this.port = port;
    this.log = log;
    this.openStreams = openStreams;
    openStreams.meters.subscriptions.increment();
  }

  void begin(Filter filter, SubscriptionOptions options) {
    port.subscribe(
        filter,
        options.inline(),
        event -> log.add(matches, openStreams.renderer.render(port.parts(event))));
  }

  public GatewayJson.Raw describe() {
    return () -> "{\"id\":\"" + id + "\",\"seq\":" + matches.seq() + "," + source.substring(1);
  }

  /** Call it once. */
  void close() {
    port.close();
    log.end(matches);
    openStreams.meters.subscriptions.decrement();
  }
}
