package io.defcon.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.host.Port;
import io.defcon.internal.border.Border;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One client's subscriptions and streams. No other client's can be reached from here. */
final class Subscriber {
  private static final int STREAM_VERSION = 1;

  /** A subscription is kept for long, so it may not hold as much as a body can. */
  private static final int MAX_BYTES = 64 << 10;

  private static final String CLOSE_SOME =
      "Close some. One that has just ended can count for a few seconds.";
  private static final int PORT_BYTES = 1_024;
  private static final long PROBE_NANOS = 1_000_000_000;

  private final String name;
  private final Label label;
  private final Map<String, Tag> verifiable;
  private final Services services;
  private final Caps caps;

  // Guarded by this.
  private final Map<String, Interest> interests = new LinkedHashMap<>();

  /** Those that carry every subscription. */
  private final Set<Outbox> general = new HashSet<>();

  /** Those that carry one. */
  private final Map<Outbox, Interest> single = new HashMap<>();

  /** Subscriptions that end with their stream, and that nothing else can name. */
  private final Set<Interest> passing = new HashSet<>();

  private long weight;
  private long probedAt = System.nanoTime() - PROBE_NANOS;

  /** A checked request for a subscription, with its JSON and about how many bytes it will take. */
  record Wish(String source, Filter filter, SubscriptionOptions options, long weight) {}

  Subscriber(String name, Label label, Map<String, Tag> verifiable, Services services) {
    this.name = name;
    this.label = label;
    this.verifiable = verifiable;
    this.services = services;
    this.caps = services.caps();
  }

  /** Reads a subscription, or its bare list of constraints. */
  Wish parse(Object written) {
    Members request =
        new Members(
            written instanceof List ? Map.of("constraints", written) : written,
            "a subscription",
            "constraints",
            "selector",
            "endorsedBy",
            "asPublished");
    SubscriptionOptions options = SubscriptionOptions.defaults();
    for (String tag :
        request.has("endorsedBy") ? Set.copyOf(request.texts("endorsedBy")) : Set.<String>of()) {
      Tag endorser = verifiable.get(tag);
      if (endorser == null) {
        throw new Problem(
            403, Problem.quote(tag) + " is not a tag that you may verify. /v1/me lists those.");
      }
      options = options.endorsedBy(endorser);
    }
    if (request.has("asPublished") && request.get("asPublished", Boolean.class, "true or false")) {
      options = options.asPublished();
    }
    Criteria criteria = Criteria.of(request, caps);
    byte[] json = JsonWriter.write(request.all);
    long most = Math.max(MAX_BYTES, 64L * caps.of(GatewayLimit.CONSTRAINTS));
    if (!request.has("selector") && json.length > most) {
      throw new Problem(413, "The subscription is over " + most + " bytes. Split it into several.");
    }
    return new Wish(
        new String(json, UTF_8),
        criteria.filter(),
        options,
        PORT_BYTES + json.length + criteria.weight());
  }

  synchronized Interest create(Wish wish) {
    Interest interest = newInterest(wish);
    general.forEach(reader -> interest.attach(reader, 0));
    begin(interest, wish);
    interests.put(interest.id, interest);
    return interest;
  }

  private Interest newInterest(Wish wish) {
    if (interests.size() + passing.size() >= caps.of(GatewayLimit.SUBSCRIPTIONS)) {
      throw crowded(
          GatewayLimit.SUBSCRIPTIONS, "You have %,d subscriptions.", "Delete or close some.");
    } else if (weight + wish.weight > caps.of(GatewayLimit.SUBSCRIPTION_BYTES)) {
      throw crowded(
          GatewayLimit.SUBSCRIPTION_BYTES,
          "Your subscriptions would take over %,d bytes of memory.",
          "Delete or shorten some.");
    }
    try {
      Port port = services.defcon().openPort("gateway/" + name, label);
      Border.whenCutOff(port, this::cutOff);
      return new Interest(wish.source, wish.weight, port, services);
    } catch (IllegalStateException e) {
      throw shuttingDown();
    }
  }

  private void begin(Interest interest, Wish wish) {
    weight += interest.weight;
    try {
      interest.begin(wish.filter, wish.options);
    } catch (IllegalStateException e) {
      end(interest);
      throw shuttingDown();
    }
  }

  private void end(Interest interest) {
    weight -= interest.weight;
    interest.close();
  }

  private static Problem shuttingDown() {
    return new Problem(503, "The runtime is shutting down. Try again later.");
  }

  synchronized List<Interest> list() {
    return List.copyOf(interests.values());
  }

  /** The same answer whether the id is another's or nobody's. */
  synchronized Interest find(String id) {
    Interest interest = interests.get(id);
    if (interest == null) {
      throw new Problem(
          404,
          "You have no such subscription. None outlives a restart of the gateway; create it again.");
    }
    return interest;
  }

  synchronized void delete(String id) {
    Interest interest = find(id);
    interests.remove(id);
    List<Outbox> readers = interest.readers();
    end(interest);
    readers.stream().filter(single::containsKey).forEach(reader -> reader.end(Ending.DELETED));
  }

  /** A stream of all its subscriptions, later ones too. */
  synchronized Outbox streamAll(Instant until) {
    checkReaders(general);
    interests.values().forEach(interest -> checkReaders(interest.readers()));
    Outbox outbox = newOutbox(until);
    general.add(outbox);
    Map<String, Long> positions = new LinkedHashMap<>();
    interests.forEach((id, interest) -> positions.put(id, interest.attach(outbox, Long.MAX_VALUE)));
    return greeted(outbox, positions);
  }

  synchronized Outbox streamOne(String id, long after, Instant until) {
    Interest interest = find(id);
    checkReaders(interest.readers());
    Outbox outbox = newOutbox(until);
    single.put(outbox, interest);
    return greeted(outbox, Map.of(id, interest.attach(outbox, after)));
  }

  /** A stream with a subscription of its own. */
  synchronized Outbox streamNew(Wish wish, Instant until) {
    Outbox outbox = newOutbox(until);
    try {
      Interest interest = newInterest(wish);
      interest.attach(outbox, 0);
      begin(interest, wish);
      passing.add(interest);
      single.put(outbox, interest);
      return greeted(outbox, Map.of(interest.id, 0L));
    } catch (RuntimeException e) {
      outbox.abort();
      throw e;
    }
  }

  private Outbox newOutbox(Instant until) {
    if (services.outboxes().of(name).size() >= caps.of(GatewayLimit.STREAMS)) {
      throw crowded(GatewayLimit.STREAMS, "You have %,d streams open.", CLOSE_SOME);
    }
    return services.outboxes().open(name, until, this::detach);
  }

  private void checkReaders(Collection<Outbox> readers) {
    if (readers.size() >= caps.of(GatewayLimit.STREAMS_PER_SUBSCRIPTION)) {
      throw crowded(
          GatewayLimit.STREAMS_PER_SUBSCRIPTION,
          "A subscription is at its limit of %,d streams.",
          CLOSE_SOME);
    }
  }

  /** Only a write shows that a client has left an event stream, so this frees the dead ones. */
  private Problem crowded(GatewayLimit limit, String what, String cure) {
    long now = System.nanoTime();
    if (now - probedAt >= PROBE_NANOS) {
      probedAt = now;
      services.outboxes().of(name).forEach(Outbox::heartbeat);
    }
    return caps.past(429, limit, what, cure);
  }

  private static Outbox greeted(Outbox outbox, Map<String, Long> positions) {
    outbox.greet(
        Message.of(
            "hello", JsonWriter.object("version", STREAM_VERSION, "subscriptions", positions)));
    return outbox;
  }

  private synchronized void detach(Outbox outbox) {
    Interest only = single.remove(outbox);
    if (general.remove(outbox)) {
      interests.values().forEach(interest -> interest.detach(outbox));
    } else if (only != null && passing.remove(only)) {
      end(only);
    } else if (only != null) {
      only.detach(outbox);
    }
  }

  /** Its filters were too slow, and the runtime has cancelled them all. */
  private synchronized void cutOff() {
    services.outboxes().of(name).forEach(stream -> stream.end(Ending.TOO_SLOW));
    interests.values().forEach(this::end);
    interests.clear();
  }

  synchronized void close() {
    interests.values().forEach(Interest::close);
    passing.forEach(Interest::close);
    interests.clear();
    passing.clear();
  }
}
