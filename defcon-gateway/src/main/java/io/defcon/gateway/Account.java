package io.defcon.gateway;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Port;
import java.io.IOException;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** One client in a running gateway: all that it may do, and all that it has. Thread-safe. */
final class Account {
  private static final int MAX_UNMATCHED = 100;

  private final String name;
  final boolean isAnonymous;
  final Allowance allowance;
  private final GroupRights rights;
  private final ClientSettings client;
  private final Caps caps;
  private final SortedMap<String, Tag> verifiable = new TreeMap<>();
  private final @Nullable Publisher publisher;
  private final @Nullable Subscriber subscriber;

  Account(
      ClientSettings client,
      Map<String, Tag> audiences,
      Services services,
      PolicyStore store,
      Outboxes outboxes)
      throws IOException {
    this.name = client.name();
    this.isAnonymous = name.equals(Directory.ANONYMOUS);
    this.rights = client.rights();
    this.client = client;
    this.caps = services.caps();
    this.allowance = new Allowance(caps);
    for (Tag tag : rights.verified()) {
      if (verifiable.put(services.defcon().nameOf(tag), tag) != null) {
        throw new IllegalArgumentException(
            "two tags that '" + name + "' may verify have the same name; rename one");
      }
    }
    this.subscriber =
        rights.subscribes()
            ? new Subscriber(
                name, Label.of(rights.read(), Set.of()), verifiable, services, outboxes)
            : null;
    this.publisher = rights.audiences().isEmpty() ? null : newPublisher(audiences, services, store);
  }

  private Publisher newPublisher(Map<String, Tag> tags, Services services, PolicyStore store)
      throws IOException {
    PolicySet policies =
        new PolicySet(client.policies(), isAnonymous ? new TreeMap<>() : store.read(name));
    Label endorsed = Label.of(Set.of(), rights.endorsed());
    Map<String, Label> labels = new HashMap<>();
    for (String audience : rights.audiences()) {
      labels.put(
          audience,
          audience.equals(PolicyRule.PUBLIC)
              ? endorsed
              : endorsed.plusSecrecy(requireNonNull(tags.get(audience))));
    }
    Port port = services.defcon().openPort("gateway/" + name, endorsed);
    return new Publisher(
        name,
        services,
        store,
        port,
        new Labeller(port, labels, client.defaultAudience()),
        policies);
  }

  Publisher publisher() {
    if (publisher == null) {
      throw forbidden("publish");
    }
    return publisher;
  }

  Subscriber subscriber() {
    if (subscriber == null) {
      throw forbidden("subscribe");
    }
    return subscriber;
  }

  void checkOperator() {
    if (!rights.operates()) {
      throw forbidden("read the health or the metrics");
    }
  }

  /** Anonymous clients cannot be told apart, so they can own nothing. */
  Account named() {
    if (isAnonymous) {
      throw new Problem(
          401,
          "An anonymous client keeps no subscriptions or policies. Send a certificate or a token, or stream /v1/events?selector=SELECTOR.");
    }
    return this;
  }

  private Problem forbidden(String what) {
    return isAnonymous
        ? new Problem(
            401, "An anonymous client may not " + what + ". Send a certificate or a token.")
        : new Problem(403, "None of your groups may " + what + ". Ask the gateway's operator.");
  }

  /** What the client may know of itself. */
  Map<String, Object> describe() {
    Map<String, Object> own = new LinkedHashMap<>();
    EnumSet.complementOf(EnumSet.of(LimitKey.TOTAL_BACKLOG_BYTES, LimitKey.CONNECTIONS))
        .forEach(limit -> own.put(limit.spelling(), caps.of(limit)));
    Map<String, Object> json =
        JsonWriter.object(
            "client",
            name,
            "groups",
            client.groups(),
            "subscribe",
            rights.subscribes(),
            "operator",
            rights.operates(),
            "verify",
            verifiable.keySet(),
            "publishTo",
            new TreeSet<>(rights.audiences()));
    if (client.defaultAudience() != null) {
      json.put("defaultAudience", client.defaultAudience());
    }
    if (publisher != null) {
      json.put(
          "unmatched",
          publisher.usage().unmatched().stream()
              .filter(one -> one.name() != null)
              .limit(MAX_UNMATCHED)
              .map(PolicyUsage.Unmatched::describe)
              .toList());
    }
    json.put("limits", own);
    return json;
  }

  void sweep(Instant now) {
    if (subscriber != null) {
      subscriber.sweep(now);
    }
    if (publisher != null) {
      publisher.usage().report(false);
    }
  }

  void stopPublishing() {
    if (publisher != null) {
      publisher.close();
    }
  }

  void close() {
    stopPublishing();
    if (subscriber != null) {
      subscriber.close();
    }
  }
}
