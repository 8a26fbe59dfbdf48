package com.acme.host;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.remote.node.Node;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Two nodes, here in one JVM. The argument is Kafka's address. */
public final class Joined {
  private Joined() {}

  public static void main(String[] args) throws Exception {
    String kafka = args[0];
    Path folder = Files.createTempDirectory(Path.of(""), "nodes");
    Instant expiry = Instant.now().plus(Duration.ofDays(30));
    NodeKey key = NodeKey.generate();
    NodeKey brokerKey = NodeKey.generate();
    Address own = key.address("acme-" + key.id(), expiry);
    Address broker = brokerKey.address("broker-" + brokerKey.id(), expiry);
    TagName name = TagName.of(key.id(), "orders");

    try (Defcon defcon = Defcon.builder().build()) {
      Tag orders = defcon.createTag("orders");
      try (Node node =
          Node.builder(key, own, folder.resolve("acme"))
              .kafka("bootstrap.servers", kafka)
              .peer("broker", broker)
              .export("broker", Filter.exists("buy"))
              .tag(orders, name)
              .delegation(key.delegate(name, broker.node(), expiry))
              .build(defcon)) {
        node.start(); // After the units are deployed, so that they miss nothing.
        Port desk = defcon.openPort("desk", Label.secret(orders));
        desk.publish(desk.createEvent().addPart("buy", "BAC"));
      }
    }

    try (Defcon defcon = Defcon.builder().build()) {
      Tag orders = defcon.createTag("acme's orders");
      CompletableFuture<Event> first = new CompletableFuture<>();
      defcon.openPort("book", Label.secret(orders)).subscribe(Filter.any(), first::complete);
      try (Node node =
          Node.builder(brokerKey, broker, folder.resolve("broker"))
              .kafka("bootstrap.servers", kafka)
              .peer("acme", own)
              .tag(orders, name)
              .build(defcon)) {
        node.start();
        System.out.println(first.get(1, TimeUnit.MINUTES));
      }
    }
  }
}
