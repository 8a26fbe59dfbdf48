package io.defcon.gateway.internal.stream;

import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.RequestedFilter;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.common.LimitKey;
import io.defcon.gateway.internal.json.RequestObject;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.GatewayContext;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.host.Port;
import io.defcon.internal.transfer.EventTransfer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One client's subscriptions and streams. No other client's can be reached from here. */
public final class ClientSubscriber {
  /** How long a stream's own subscription waits for its client to come back. */
  private static final Duration LINGER = Duration.ofSeconds(60);

  /** A subscription is kept for long, so it may not hold as much as a body can. */
  private static final int MAX_BYTES = 64 << 10;

  private static final String CLOSE_SOME =
      "Close some. One that has just ended can count for a few seconds.";
  private static final int PORT_BYTES = 1_024;
  private static final long PROBE_NANOS = 1_000_000_000;

  private final String name;
  private final Label label;
  private final Map<String, Tag> verifiable;
  private final GatewayContext services;
  private final OpenStreams outboxes;
  private final LimitValues caps;
  private final MatchLog log;
  private final Set<StreamQueue> streams;

  /** Keeps the client's account open while it has no subscription. */
  private final Port account;

  // Guarded by this.
  private final Map<String, ClientSubscription> interests = new LinkedHashMap<>();

  /** The streams that carry one subscription. */
  private final Map<StreamQueue, ClientSubscription> single = new HashMap<>();

  /** Subscriptions that a stream made for itself, and that only its ids can name. */
  private final Map<String, ClientSubscription> passing = new HashMap<>();

  /** Those of them whose stream has ended, and when, the oldest first. */
  private final Map<ClientSubscription, Instant> lingering = new LinkedHashMap<>();

  private long weight;
  private long probedAt = System.nanoTime() - PROBE_NANOS;

  /** A checked request for a subscription, with its JSON and about how many bytes it will take. */
  record Wish(String source, Filter filter, SubscriptionOptions options, long weight) {}

  public ClientSubscriber(
      String name, Label label, Map<String, Tag> verifiable, GatewayContext services, OpenStreams outboxes) {
    this.name = name;
    this.label = label;
    this.verifiable = verifiable;
    this.services = services;
    this.outboxes = outboxes;
    this.caps = services.caps();
    this.log = new MatchLog(outboxes);
    this.streams = outboxes.of(name).streams();
    this.account = openPort();
    outboxes.of(name).backlog().chargeTo(account);
  }

  private Port openPort() {
    return services.defcon().openPort("gateway/" + name, label);
  }

  /** Reads a subscription, or its bare list of constraints. */
  public Wish parse(Object written) {
    RequestObject request =
        new RequestObject(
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
        throw new HttpProblem(
            403, HttpProblem.quote(tag) + " is not a tag that you may verify. /v1/me lists those.");
      }
      options = options.endorsedBy(endorser);
    }
    if (request.has("asPublished") && request.get("asPublished", Boolean.class, "true or false")) {
      options = options.asPublished();
    }
    RequestedFilter criteria = RequestedFilter.of(request, caps);
    byte[] json = GatewayJson.write(request.all);
    long most = Math.max(MAX_BYTES, 64L * caps.of(LimitKey.CONSTRAINTS));
    if (!request.has("selector") && json.length > most) {
      throw new HttpProblem(413, "The subscription is over " + most + " bytes. Split it into several.");
    }
    return new Wish(
        new String(json, UTF_8),
        criteria.filter(),
        options,
        PORT_BYTES + json.length + criteria.weight());
  }

  public synchronized ClientSubscription create(Wish wish) {
    ClientSubscription interest = newInterest(wish, true);
    begin(interest, wish);
    interests.put(interest.id, interest);
    return interest;
  }

  private ClientSubscription newInterest(Wish wish, boolean isListed) {
    while (!lingering.isEmpty()
        && (hasMostSubscriptions()
            || lacksBytesFor(wish)
            || (!isListed && passing.size() >= caps.of(LimitKey.STREAMS)))) {
      endOldestLingering();
    }
    if (hasMostSubscriptions()) {
      throw crowded(LimitKey.SUBSCRIPTIONS, "You have %,d subscriptions.", "Delete or close some.");
    } else if (lacksBytesFor(wish)) {
      throw crowded(
          LimitKey.SUBSCRIPTION_BYTES,
          "Your subscriptions would take over %,d bytes of memory.",
          "Delete or shorten some.");
    }
    try {
      Port port = openPort();
      EventTransfer.whenCutOff(port, this::cutOff);
      return new ClientSubscription(wish, isListed, port, log, outboxes);
    } catch (IllegalStateException e) {
      throw shuttingDown();
    }
  }

  private boolean hasMostSubscriptions() {
    return interests.size() + passing.size() >= caps.of(LimitKey.SUBSCRIPTIONS);
  }

  private boolean lacksBytesFor(Wish wish) {
    return weight + wish.weight > caps.of(LimitKey.SUBSCRIPTION_BYTES);
  }

  private void endOldestLingering() {
    ClientSubscription oldest = lingering.keySet().iterator().next();
    lingering.remove(oldest);
    passing.remove(oldest.id);
    end(oldest);
  }

  private void begin(ClientSubscription interest, Wish wish) {
    weight += interest.weight;
    try {
      interest.begin(wish.filter, wish.options);
    } catch (IllegalStateException e) {
      end(interest);
      throw shuttingDown();
    }
  }

  private void end(ClientSubscription interest) {
    weight -= interest.weight;
    interest.close();
  }

  private static HttpProblem shuttingDown() {
    return new HttpProblem(503, "The runtime is shutting down. Try again later.");
  }

  public synchronized List<ClientSubscription> list() {
    return List.copyOf(interests.values());
  }

  /** The same answer whether the id is another's or nobody's. */
  public synchronized ClientSubscription find(String id) {
    ClientSubscription interest = interests.get(id);
    if (interest == null) {
      throw new HttpProblem(
          404,
          "You have no such subscription. None outlives a restart of the gateway; create it again.");
    }
    return interest;
  }

  public synchronized void delete(String id) {
    ClientSubscription interest = find(id);
    interests.remove(id);
    end(interest);
    log.readersOf(interest.matches).forEach(reader -> reader.end(CloseReason.DELETED));
  }

  /** A stream of all its subscriptions, later ones too. Without a last id, that is empty. */
  public synchronized StreamQueue streamAll(String lastId, Instant until) {
    List<MatchLog.Source> listed = interests.values().stream().map(one -> one.matches).toList();
    checkReaders(listed.stream().mapToInt(one -> log.readersOf(one).size()).max().orElse(0));
    checkStreams();
    StreamQueue outbox = outboxes.open(name, log.idsOfAll(), until, this::detach);
    log.attachToAll(outbox, listed, lastId);
    return outbox;
  }

  public synchronized StreamQueue streamOne(String id, String lastId, Instant until) {
    ClientSubscription interest = find(id);
    checkReaders(log.readersOf(interest.matches).size());
    checkStreams();
    return open(interest, StreamIds.SEQ, lastId, until);
  }

  /** A stream with a subscription of its own: the one of its last id, if that is still there. */
  public synchronized StreamQueue streamOwn(Wish wish, String lastId, Instant until) {
    ClientSubscription earlier = passing.get(StreamIds.subscriptionIn(lastId));
    if (earlier != null && earlier.source.equals(wish.source)) {
      // The client may know before the gateway does that its connection is dead.
      log.readersOf(earlier.matches).forEach(StreamQueue::abort);
      checkStreams();
      lingering.remove(earlier);
      return open(earlier, StreamIds.forOwn(earlier.id), lastId, until);
    }
    checkStreams();
    ClientSubscription interest = newInterest(wish, false);
    StreamQueue outbox = open(interest, StreamIds.forOwn(interest.id), lastId, until);
    try {
      begin(interest, wish);
    } catch (RuntimeException e) {
      outbox.abort();
      throw e;
    }
    passing.put(interest.id, interest);
    return outbox;
  }

  private StreamQueue open(ClientSubscription interest, StreamIds ids, String lastId, Instant until) {
    StreamQueue outbox = outboxes.open(name, ids, until, this::detach);
    single.put(outbox, interest);
    log.attach(outbox, interest.matches, lastId);
    return outbox;
  }

  private void checkStreams() {
    if (streams.size() >= caps.of(LimitKey.STREAMS)) {
      throw crowded(LimitKey.STREAMS, "You have %,d streams open.", CLOSE_SOME);
    }
  }

  /** Takes how many streams carry a subscription and no other. */
  private void checkReaders(int own) {
    if (own + log.readersOfAll() >= caps.of(LimitKey.STREAMS_PER_SUBSCRIPTION)) {
      throw crowded(
          LimitKey.STREAMS_PER_SUBSCRIPTION,
          "A subscription is at its limit of %,d streams.",
          CLOSE_SOME);
    }
  }

  /** Only a write shows that a client has left an event stream, so this frees the dead ones. */
  private HttpProblem crowded(LimitKey limit, String what, String cure) {
    long now = System.nanoTime();
    if (now - probedAt >= PROBE_NANOS) {
      probedAt = now;
      streams.forEach(StreamQueue::heartbeat);
    }
    return caps.past(429, limit, what, cure);
  }

  private synchronized void detach(StreamQueue outbox) {
    ClientSubscription only = single.remove(outbox);
    if (only == null) {
      log.detachFromAll(outbox);
      return;
    }
    log.detach(outbox, only.matches);
    if (passing.containsKey(only.id) && log.readersOf(only.matches).isEmpty()) {
      lingering.put(only, Instant.now());
    }
  }

  /** Ends the subscriptions whose client has not come back. */
  public synchronized void sweep(Instant now) {
    while (!lingering.isEmpty() && now.isAfter(lingering.values().iterator().next().plus(LINGER))) {
      endOldestLingering();
    }
  }

  /** Its filters were too slow, and the runtime has cancelled them all. */
  private synchronized void cutOff() {
    streams.forEach(stream -> stream.end(CloseReason.TOO_SLOW));
    endAll();
  }

  private void endAll() {
    interests.values().forEach(this::end);
    passing.values().forEach(this::end);
    interests.clear();
    passing.clear();
    lingering.clear();
    log.reset();
  }

  public synchronized void close() {
    endAll();
    account.close();
  }
}
