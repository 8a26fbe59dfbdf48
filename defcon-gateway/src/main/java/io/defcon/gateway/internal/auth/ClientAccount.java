package io.defcon.gateway.internal.auth;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.common.GatewayContext;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.policy.ClientPublisher;
import io.defcon.gateway.internal.policy.EventLabeller;
import io.defcon.gateway.internal.policy.PolicyRule;
import io.defcon.gateway.internal.policy.PolicySet;
import io.defcon.gateway.internal.policy.PolicyStore;
import io.defcon.gateway.internal.policy.PolicyUsage;
import io.defcon.gateway.internal.stream.ClientSubscriber;
import io.defcon.gateway.internal.stream.OpenStreams;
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
public final class ClientAccount {
  private static final int MAX_UNMATCHED = 100;

  private final String name;
  final boolean isAnonymous;
  public final ClientQuota quota;
  private final GroupRights rights;
  private final ClientSettings client;
  private final LimitValues limits;
  private final SortedMap<String, Tag> verifiable = new TreeMap<>();
  private final @Nullable ClientPublisher publisher;
  private final @Nullable ClientSubscriber subscriber;

  public ClientAccount(
      ClientSettings client,
      Map<String, Tag> audiences,
      GatewayContext context,
      PolicyStore store,
      OpenStreams openStreams)
      throws IOException {
    this.name = client.name();
    this.isAnonymous = name.equals(ClientAuthenticator.ANONYMOUS);
    this.rights = client.rights();
    this.client = client;
    this.limits = context.limits();
    this.quota = new ClientQuota(limits);
    for (Tag tag : rights.verified()) {
      if (verifiable.put(context.defcon().nameOf(tag), tag) != null) {
        throw new IllegalArgumentException(
            "two tags that '" + name + "' may verify have the same name; rename one");
      }
    }
    this.subscriber =
        rights.subscribes()
            ? new ClientSubscriber(
                name, Label.of(rights.read(), Set.of()), verifiable, context, openStreams)
            : null;
    this.publisher = rights.audiences().isEmpty() ? null : newPublisher(audiences, context, store);
  }

  private ClientPublisher newPublisher(
      Map<String, Tag> tags, GatewayContext context, PolicyStore store) throws IOException {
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
    Port port = context.defcon().openPort("gateway/" + name, endorsed);
    return new ClientPublisher(
        name,
        context,
        store,
        port,
        new EventLabeller(port, labels, client.defaultAudience()),
        policies);
  }

  public ClientPublisher publisher() {
    if (publisher == null) {
      throw forbidden("publish");
    }
    return publisher;
  }

  public ClientSubscriber subscriber() {
    if (subscriber == null) {
      throw forbidden("subscribe");
    }
    return subscriber;
  }

  public void checkOperator() {
    if (!rights.operates()) {
      throw forbidden("read the health or the metrics");
    }
  }

  /** Anonymous clients cannot be told apart, so they can own nothing. */
  public ClientAccount named() {
    if (isAnonymous) {
      throw new HttpProblem(
          401,
          "An anonymous client keeps no subscriptions or policies. Send a certificate or a token, or stream /v1/events?selector=SELECTOR.");
    }
    return this;
  }

  private HttpProblem forbidden(String what) {
    return isAnonymous
        ? new HttpProblem(
            401, "An anonymous client may not " + what + ". Send a certificate or a token.")
        : new HttpProblem(403, "None of your groups may " + what + ". Ask the gateway's operator.");
  }

  /** What the client may know of itself. */
  public Map<String, Object> describe() {
    Map<String, Object> own = new LinkedHashMap<>();
    EnumSet.complementOf(EnumSet.of(GatewayLimit.TOTAL_BACKLOG_BYTES, GatewayLimit.CONNECTIONS))
        .forEach(limit -> own.put(LimitValues.spelling(limit), limits.of(limit)));
    Map<String, Object> json =
        GatewayJson.object(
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

  public void sweep(Instant now) {
    if (subscriber != null) {
      subscriber.sweep(now);
    }
    if (publisher != null) {
      publisher.usage().report(false);
    }
  }

  public void stopPublishing() {
    if (publisher != null) {
      publisher.close();
    }
  }

  public void close() {
    stopPublishing();
    if (subscriber != null) {
      subscriber.close();
    }
  }
}
