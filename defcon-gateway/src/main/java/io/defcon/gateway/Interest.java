package io.defcon.gateway;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.host.Port;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * One subscription of a client's. It has a port of its own, at the client's label. A client's ports
 * have one name, so they share an account. Thread-safe.
 */
final class Interest {
  final String id = UUID.randomUUID().toString();

  /** About how many bytes it takes. */
  final long weight;

  /** A JSON object with members. As text it is a tenth of the size. */
  private final String source;

  private final Port port;
  private final Services services;

  // Guarded by this.
  private List<Outbox> readers = List.of();

  /** Counts only what the client may see, so a gap never tells of anything else. */
  private long seq;

  Interest(String source, long weight, Port port, Services services) {
    this.weight = weight;
    this.source = source;
    this.port = port;
    this.services = services;
    services.meters().subscriptions.increment();
  }

  void begin(Filter filter, SubscriptionOptions options) {
    port.subscribe(filter, options.inline(), this::deliver);
  }

  /** On the port's worker. */
  private synchronized void deliver(Event event) {
    seq++;
    if (!readers.isEmpty()) {
      Message message = new Message(id, seq, services.renderer().render(port.parts(event)));
      for (Outbox reader : readers) {
        services.outboxes().offer(reader, message);
      }
    }
  }

  /**
   * Gives the number of the last match that the reader will not get. A reader that says which it
   * had last is told of those in between.
   */
  synchronized long attach(Outbox reader, long after) {
    if (after < seq) {
      services
          .outboxes()
          .offer(
              reader,
              new Message(
                  id, seq, Renderer.missed(seq - after, "These came while you were not reading.")));
    }
    readers = Stream.concat(readers.stream(), Stream.of(reader)).toList();
    return seq;
  }

  synchronized void detach(Outbox reader) {
    readers = readers.stream().filter(other -> !other.equals(reader)).toList();
  }

  synchronized List<Outbox> readers() {
    return readers;
  }

  synchronized JsonWriter.Raw describe() {
    return new JsonWriter.Raw("{\"id\":\"" + id + "\",\"seq\":" + seq + ",", source);
  }

  /** Call it once. */
  void close() {
    port.close();
    synchronized (this) {
      readers = List.of();
    }
    services.meters().subscriptions.decrement();
  }
}
