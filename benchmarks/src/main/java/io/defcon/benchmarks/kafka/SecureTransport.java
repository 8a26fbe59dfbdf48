package io.defcon.benchmarks.kafka;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Port;
import io.defcon.host.UnitInfo;
import io.defcon.remote.node.Node;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/**
 * Two runtimes with a node each, from a port of one to a port of the other, with default settings.
 */
public final class SecureTransport extends OrderTransport {
  /** The port is meant to be held back. */
  private static final Listener QUIET =
      new Listener() {
        @Override
        public void onLimit(UnitInfo unit, Limit limit, String effect) {}
      };

  private final Defcon here = Defcon.builder().listener(QUIET).build();
  private final Defcon there = Defcon.builder().build();
  private final boolean freshTags;
  private final Node sender;
  private final Node receiver;
  private final Port port;

  /** With {@code freshTags}, each order also has a new tag, and carries a privilege over it. */
  public SecureTransport(String kafka, Path folder, boolean freshTags) throws IOException {
    this.freshTags = freshTags;
    Instant expiry = Instant.now().plus(Duration.ofDays(1));
    NodeKey from = NodeKey.generate();
    NodeKey to = NodeKey.generate();
    Address fromAddress = from.address(from.id().toString(), expiry);
    Address toAddress = to.address(to.id().toString(), expiry);
    TagName name = TagName.of(from.id(), "desk");
    Tag deskHere = here.createTag("desk");
    Tag deskThere = there.createTag("desk");
    sender =
        Node.builder(from, fromAddress, Files.createTempDirectory(folder, "node"))
            .kafka("bootstrap.servers", kafka)
            .peer("receiver", toAddress)
            .export("receiver", Filter.eq("type", "order"))
            .tag(deskHere, name)
            .delegation(from.delegate(name, to.id(), expiry))
            .build(here);
    receiver =
        Node.builder(to, toAddress, Files.createTempDirectory(folder, "node"))
            .kafka("bootstrap.servers", kafka)
            .peer("sender", fromAddress)
            .tag(deskThere, name)
            .build(there);
    port = here.openPort("desk", Label.secret(deskHere).plusIntegrity(deskHere));
    there
        .openPort("broker", Label.secret(deskThere).plusIntegrity(deskThere))
        .subscribe(Filter.eq("type", "order"), SubscriptionOptions.defaults().inline(), this::read);
    receiver.start();
  }

  @Override
  void send(long from, long to) {
    for (long number = from; number < to; number++) {
      SampleOrder order = SampleOrder.of(number);
      Event event =
          port.createEvent()
              .addPart("type", order.type())
              .addPart("symbol", order.symbol())
              .addPart("side", order.side())
              .addPart("price", order.price())
              .addPart("quantity", order.quantity())
              .addPart("number", order.number())
              .addPart("note", order.note());
      if (freshTags) {
        Tag ref = here.createTag("order");
        event.addPart("ref", ref).attachPrivilegeToPart("ref", ref, Privilege.ADD);
      }
      port.publish(event);
    }
  }

  private void read(Event event) {
    receive(
        new SampleOrder(
            event.getString("type"),
            event.getString("symbol"),
            event.getString("side"),
            event.getDouble("price"),
            event.getLong("quantity"),
            event.has("ref") == freshTags ? event.getLong("number") : -1,
            event.getString("note")));
  }

  @Override
  public void close() {
    sender.close();
    receiver.close();
    here.close();
    there.close();
  }
}
