package io.defcon.gateway.internal.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.common.GatewayContext;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.json.RequestObject;
import io.defcon.gateway.internal.json.RequestedFilter;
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
  private final GatewayContext context;
  private final OpenStreams openStreams;
  private final LimitValues limits;
  private final MatchLog log;
  private final Set<StreamQueue> streams;

  /** Keeps the client's account open while it has no subscription. */
  private final Port accountPort;

  // Guarded by this.
  private final Map<String, ClientSubscription> subscriptions = new LinkedHashMap<>();

  /** The streams that carry one subscription. */
  private final Map<StreamQueue, ClientSubscription> single = new HashMap<>();

  /** Subscriptions that a stream made for itself, and that only its ids can name. */
  private final Map<String, ClientSubscription> passing = new HashMap<>();

  /** Those of them whose stream has ended, and when, the oldest first. */
  private final Map<ClientSubscription, Instant> lingering = new LinkedHashMap<>();

  private long weight;
  private long probedAt = System.nanoTime() - PROBE_NANOS;

  /** A checked request for a subscription, with its JSON and about how many bytes it will take. */
  record Wanted(String source, Filter filter, SubscriptionOptions options, long weight) {}

  public ClientSubscriber(
      String name,
      Label label,
      Map<String, Tag> verifiable,
      GatewayContext context,
      OpenStreams openStreams) {
    this.name = name;
    this.label = label;
    this.verifiable = verifiable;
    this.context = context;
    this.openStreams = openStreams;
    this.limits = context.limits();
    this.log = new MatchLog(openStreams);
    this.streams = openStreams.of(name).streams();
    this.accountPort = openPort();
    openStreams.of(name).backlog().chargeTo(accountPort);
  }

  private Port openPort() {
    return context.defcon().openPort("gateway/" + name, label);
  }

  /** Reads a subscription, or its bare list of constraints. */
  public Wanted parse(Object written) {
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
    RequestedFilter requested = RequestedFilter.of(request, limits);
    byte[] json = GatewayJson.write(request.all);
    long most = Math.max(MAX_BYTES, 64L * limits.of(GatewayLimit.CONSTRAINTS));
    if (!request.has("selector") && json.length > most) {
      throw new HttpProblem(
          413, "The subscription is over " + most + " bytes. Split it into several.");
    }
    return new Wanted(
        new String(json, UTF_8),
        requested.filter(),
        options,
        PORT_BYTES + json.length + requested.weight());
  }

  public synchronized ClientSubscription create(Wanted wanted) {
    ClientSubscription subscription = newSubscription(wanted, true);
    begin(subscription, wanted);
    subscriptions.put(subscription.id, subscription);
    return subscription;
  }

  private ClientSubscription newSubscription(Wanted wanted, boolean isListed) {
    while (!lingering.isEmpty()
        && (hasMostSubscriptions()
            || lacksBytesFor(wanted)
            || (!isListed && passing.size() >= limits.of(GatewayLimit.STREAMS)))) {
      endOldestLingering();
    }
    if (hasMostSubscriptions()) {
      throw crowded(
          GatewayLimit.SUBSCRIPTIONS, "You have %,d subscriptions.", "Delete or close some.");
    } else if (lacksBytesFor(wanted)) {
      throw crowded(
          GatewayLimit.SUBSCRIPTION_BYTES,
          "Your subscriptions would take over %,d bytes of memory.",
          "Delete or shorten some.");
    }
    try {
      Port port = openPort();
      EventTransfer.whenCutOff(port, this::cutOff);
      return new ClientSubscription(wanted, isListed, port, log, openStreams);
    } catch (IllegalStateException e) {
      throw shuttingDown();
    }
  }

  private boolean hasMostSubscriptions() {
    return subscriptions.size() + passing.size() >= limits.of(GatewayLimit.SUBSCRIPTIONS);
  }

  private boolean lacksBytesFor(Wanted wanted) {
    return weight + wanted.weight > limits.of(GatewayLimit.SUBSCRIPTION_BYTES);
  }

  private void endOldestLingering() {
    ClientSubscription oldest = lingering.keySet().iterator().next();
    lingering.remove(oldest);
    passing.remove(oldest.id);
    end(oldest);
  }

  private void begin(ClientSubscription subscription, Wanted wanted) {
    weight += subscription.weight;
    try {
      subscription.begin(wanted.filter, wanted.options);
    } catch (IllegalStateException e) {
      end(subscription);
      throw shuttingDown();
    }
  }

  private void end(ClientSubscription subscription) {
    weight -= subscription.weight;
    subscription.close();
  }

  private static HttpProblem shuttingDown() {
    return new HttpProblem(503, "The runtime is shutting down. Try again later.");
  }

  public synchronized List<ClientSubscription> list() {
    return List.copyOf(subscriptions.values());
  }

  /** The same answer whether the id is another's or nobody's. */
  public synchronized ClientSubscription find(String id) {
    ClientSubscription subscription = subscriptions.get(id);
    if (subscription == null) {
      throw new HttpProblem(
          404,
          "You have no such subscription. None outlives a restart of the gateway; create it again.");
    }
    return subscription;
  }

  public synchronized void delete(String id) {
    ClientSubscription subscription = find(id);
    subscriptions.remove(id);
    end(subscription);
    log.readersOf(subscription.matches).forEach(reader -> reader.end(CloseReason.DELETED));
  }

  /** A stream of all its subscriptions, later ones too. Without a last id, that is empty. */
  public synchronized StreamQueue streamAll(String lastId, Instant until) {
    List<MatchLog.Source> listed = subscriptions.values().stream().map(one -> one.matches).toList();
    checkReaders(listed.stream().mapToInt(one -> log.readersOf(one).size()).max().orElse(0));
    checkStreams();
    StreamQueue queue = openStreams.open(name, log.idsOfAll(), until, this::detach);
    log.attachToAll(queue, listed, lastId);
    return queue;
  }

  public synchronized StreamQueue streamOne(String id, String lastId, Instant until) {
    ClientSubscription subscription = find(id);
    checkReaders(log.readersOf(subscription.matches).size());
    checkStreams();
    return open(subscription, StreamIds.SEQ, lastId, until);
  }

  /** A stream with a subscription of its own: the one of its last id, if that is still there. */
  public synchronized StreamQueue streamOwn(Wanted wanted, String lastId, Instant until) {
    ClientSubscription earlier = passing.get(StreamIds.subscriptionIn(lastId));
    if (earlier != null && earlier.source.equals(wanted.source)) {
      // The client may know before the gateway does that its connection is dead.
      log.readersOf(earlier.matches).forEach(StreamQueue::abort);
      checkStreams();
      lingering.remove(earlier);
      return open(earlier, StreamIds.forOwn(earlier.id), lastId, until);
    }
    checkStreams();
    ClientSubscription subscription = newSubscription(wanted, false);
    StreamQueue queue = open(subscription, StreamIds.forOwn(subscription.id), lastId, until);
    try {
      begin(subscription, wanted);
    } catch (RuntimeException e) {
      queue.abort();
      throw e;
    }
    passing.put(subscription.id, subscription);
    return queue;
  }

  private StreamQueue open(
      ClientSubscription subscription, StreamIds ids, String lastId, Instant until) {
    StreamQueue queue = openStreams.open(name, ids, until, this::detach);
    single.put(queue, subscription);
    log.attach(queue, subscription.matches, lastId);
    return queue;
  }

  private void checkStreams() {
    if (streams.size() >= limits.of(GatewayLimit.STREAMS)) {
      throw crowded(GatewayLimit.STREAMS, "You have %,d streams open.", CLOSE_SOME);
    }
  }

  /** Takes how many streams carry a subscription and no other. */
  private void checkReaders(int own) {
    if (own + log.readersOfAll() >= limits.of(GatewayLimit.STREAMS_PER_SUBSCRIPTION)) {
      throw crowded(
          GatewayLimit.STREAMS_PER_SUBSCRIPTION,
          "A subscription is at its limit of %,d streams.",
          CLOSE_SOME);
    }
  }

  /** Only a write shows that a client has left an event stream, so this frees the dead ones. */
  private HttpProblem crowded(GatewayLimit limit, String what, String cure) {
    long now = System.nanoTime();
    if (now - probedAt >= PROBE_NANOS) {
      probedAt = now;
      streams.forEach(StreamQueue::heartbeat);
    }
    return limits.past(429, limit, what, cure);
  }

  private synchronized void detach(StreamQueue queue) {
    ClientSubscription only = single.remove(queue);
    if (only == null) {
      log.detachFromAll(queue);
      return;
    }
    log.detach(queue, only.matches);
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
    subscriptions.values().forEach(this::end);
    passing.values().forEach(this::end);
    subscriptions.clear();
    passing.clear();
    lingering.clear();
    log.reset();
  }

  public synchronized void close() {
    endAll();
    accountPort.close();
  }
}
