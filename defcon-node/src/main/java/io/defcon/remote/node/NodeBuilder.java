package io.defcon.remote.node;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.isolation.Sandbox;
import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.history.CrossedEventCache;
import io.defcon.node.internal.importing.Importer;
import io.defcon.node.internal.invocation.Invocations;
import io.defcon.node.internal.invocation.JarPermit;
import io.defcon.node.internal.kafka.KafkaTransport;
import io.defcon.node.internal.kafka.Transport;
import io.defcon.node.internal.seal.NodeKeyPairs;
import io.defcon.node.internal.state.StateFolder;
import io.defcon.node.internal.trust.GlobalTagNames;
import io.defcon.node.internal.trust.Peer;
import io.defcon.node.internal.trust.TrustStore;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The settings of a {@link Node}. Each method throws {@link IllegalArgumentException} at what
 * cannot be right. Not thread-safe.
 */
public final class NodeBuilder {
  private static final int MAX_REMEMBERED = 1_000_000;
  private static final Duration LONGEST_LIFETIME = Duration.ofDays(3_660);

  final NodeKey key;
  final List<Delegation> delegations = new ArrayList<>();
  final List<JarPermit> permits = new ArrayList<>();
  Duration lifetime = Duration.ofDays(7);
  int buffer = 4_096;
  Predicate<Duration> written = timeout -> true;

  private final Address own;
  private final Path folder;
  private final List<String> formerTopics = new ArrayList<>();
  private final Map<String, Object> kafka = new HashMap<>();
  private final Map<String, Address> peers = new LinkedHashMap<>();
  private final Map<String, List<Filter>> exports = new HashMap<>();
  private final Map<Tag, TagName> named = new HashMap<>();
  private final Map<String, Class<?>> shared = new HashMap<>();
  private Duration grace = Duration.ZERO;
  private long asideBytes = 256L << 20;
  private BooleanSupplier behind = () -> false;
  private int remembered = 16_384;
  private Clock clock = Clock.systemUTC();
  private Consumer<Incident> listener = IncidentReporter::log;

  NodeBuilder(NodeKey key, Address own, Path folder) {
    require(own.node().equals(key.id()), "The address is not this key's. Give the node's own.");
    this.key = key;
    this.own = own;
    this.folder = folder;
  }

  /**
   * A setting of Kafka's clients, of which {@code bootstrap.servers} is needed. With {@code
   * producer.} or {@code consumer.} before it, it is for that one alone. The node itself sets
   * {@code acks}, {@code enable.idempotence}, {@code enable.auto.commit}, {@code auto.offset.reset}
   * and the serialisers, and uses no transactions and no compression.
   */
  public NodeBuilder kafka(String setting, Object value) {
    KafkaTransport.check(setting, requireNonNull(value, "value"));
    kafka.put(setting, value);
    return this;
  }

  /**
   * A node to hear, and perhaps to send to. Like any unit, it can publish events without
   * endorsement. Taps and incidents know it by this name.
   */
  public NodeBuilder peer(String name, Address address) {
    require(
        Invocations.NAME.matcher(name).matches(),
        "Name a peer with up to 100 letters, digits, '_', '.' and '-'.");
    require(!peers.containsKey(name), "There is a peer '" + name + "' already. Rename one.");
    require(!address.node().equals(key.id()), "This is the node's own address. Give a peer's.");
    require(
        peers.values().stream().noneMatch(other -> other.node().equals(address.node())),
        "'" + name + "' has the key of another peer. List each node once.");
    require(
        !address.topic().equals(own.topic()),
        "'" + name + "' reads this node's topic. Give each node a topic of its own.");
    peers.put(name, address);
    exports.put(name, new ArrayList<>());
    return this;
  }

  /**
   * Sends a peer each part for which the filter matches, if the peer is trusted with the part's
   * secrecy. The filter sees only the parts that can flow to that part. It holds for what this
   * node's units add to that peer's events, too. Other peers' events are not passed on.
   */
  public NodeBuilder export(String peer, Filter filter) {
    checkPeer(peer);
    requireNonNull(exports.get(peer)).add(requireNonNull(filter, "filter"));
    return this;
  }

  /**
   * Says that a tag of the runtime is the one that has this name on every node: one of this node's,
   * or another's. A tag that is not named here gets a random name when it first crosses.
   */
  public NodeBuilder tag(Tag tag, TagName name) {
    require(name.kind() != TagName.Kind.CLASS, "A class is many tags. Use TagName.of.");
    require(
        !named.containsKey(tag) && !named.containsValue(name),
        "A tag has one name, and " + name + " is one tag. Name each once.");
    named.put(requireNonNull(tag, "tag"), name);
    return this;
  }

  /**
   * A certificate to go by, for any node. A sender needs one for each secrecy tag that the
   * recipient did not create. One that this node issued to a peer is sent to it.
   */
  public NodeBuilder delegation(Delegation delegation) {
    delegations.add(requireNonNull(delegation, "delegation"));
    return this;
  }

  /** Records and enums that may cross. The other node must share the same, under the same names. */
  public NodeBuilder share(Class<?>... types) {
    for (Class<?> type : types) {
      require(type.isRecord() || type.isEnum(), type.getName() + " is no record or enum.");
      shared.put(type.getName(), type);
    }
    return this;
  }

  /**
   * Lets a peer {@linkplain Node#invoke invoke} the units of a jar, that many times until the node
   * closes. They run in the sandbox, under the runtime's limits.
   *
   * @throws IOException if the jar cannot be read
   * @throws io.defcon.isolation.UnitRejectedException if the sandbox refuses it
   */
  public NodeBuilder permit(String peer, Sandbox sandbox, Path jar, int times) throws IOException {
    checkPeer(peer);
    require(times > 0, "Permit a jar once or more, not " + times + " times.");
    permits.add(JarPermit.load(peer, sandbox, jar, times));
    return this;
  }

  /**
   * How many events may wait for Kafka's own buffer before whatever publishes them waits; 4,096 by
   * default.
   */
  public NodeBuilder buffer(int events) {
    require(events > 0, "The buffer must hold an event at least, not " + events + ".");
    buffer = events;
    return this;
  }

  /**
   * How many of the events that crossed last are kept, so that later states can be merged into
   * them, and how many of the tags: 16,384 of each by default, and never more than 64 MiB of
   * records. It should cover the time that a release takes to come back. More costs the collector
   * time.
   */
  public NodeBuilder remember(int events) {
    require(
        events > 0 && events <= MAX_REMEMBERED,
        "A node remembers from 1 to " + MAX_REMEMBERED + " events, not " + events + ".");
    remembered = events;
    return this;
  }

  /** How long this node's records may take to be read: 7 days by default, as Kafka keeps them. */
  public NodeBuilder lifetime(Duration time) {
    require(
        time.compareTo(Duration.ofSeconds(1)) >= 0 && time.compareTo(LONGEST_LIFETIME) <= 0,
        "A record's lifetime is from a second to ten years, not " + time + ".");
    lifetime = time;
    return this;
  }

  /**
   * How long after the lifetime that its sender gave it a record is still delivered: not at all by
   * default. An older one is {@linkplain Node#setAside set aside}, and comes once this covers it.
   */
  public NodeBuilder grace(Duration time) {
    require(
        !time.isNegative() && time.compareTo(LONGEST_LIFETIME) <= 0,
        "The grace is from nothing to ten years, not " + time + ".");
    grace = time;
    return this;
  }

  /**
   * How much of the disk each peer's {@linkplain Node#setAside records that must wait} may take:
   * 256 MiB by default. Past that, its records stay in Kafka.
   */
  public NodeBuilder setAsideMib(int mebibytes) {
    require(mebibytes > 0, "Allow a MiB at least to be set aside, not " + mebibytes + ".");
    asideBytes = (long) mebibytes << 20;
    return this;
  }

  /**
   * An address that this node had before, whose topic it goes on reading. Give the oldest first. A
   * node remembers each address that it has run with, so this is for one that it never did.
   */
  public NodeBuilder formerAddress(Address address) {
    require(address.node().equals(key.id()), "The address is not this key's. Give the node's own.");
    formerTopics.add(address.topic());
    return this;
  }

  /**
   * Leaves the peers' records in Kafka while this is true. The node itself waits for handlers after
   * every 16,384 events, so this is for a host with a smaller mailbox, or a queue of its own.
   */
  public NodeBuilder pauseWhile(BooleanSupplier isBehind) {
    behind = requireNonNull(isBehind, "isBehind");
    return this;
  }

  /**
   * For a host whose handlers only queue what they get. Before a position is saved, this is given a
   * time in which to write out what is queued. If it answers false, the position stays.
   */
  public NodeBuilder beforeSaving(Predicate<Duration> writeOut) {
    written = requireNonNull(writeOut, "writeOut");
    return this;
  }

  /** What expiry is judged by; the system's clock by default. */
  public NodeBuilder clock(Clock source) {
    clock = requireNonNull(source, "source");
    return this;
  }

  /**
   * Who hears of incidents, up to 10 of each kind a second. It is called on several threads, and
   * must not block. By default they go to the {@link System.Logger} named {@code io.defcon}.
   */
  public NodeBuilder listener(Consumer<Incident> hearer) {
    listener = requireNonNull(hearer, "hearer");
    return this;
  }

  /**
   * Begins to export what is published from now on. It does not wait for Kafka. A runtime has one
   * node at a time, and a simulation none.
   *
   * @throws IOException if the folder is in use, is another key's, or cannot be read or written
   */
  public Node build(Defcon defcon) throws IOException {
    return build(defcon, new KafkaTransport(kafka));
  }

  Node build(Defcon defcon, Transport transport) throws IOException {
    Set<String> classes =
        delegations.stream()
            .map(Delegation::tag)
            .filter(tag -> tag.kind() == TagName.Kind.CLASS && tag.creator().equals(key.id()))
            .map(TagName::name)
            .collect(Collectors.toSet());
    List<Peer> all = new ArrayList<>();
    peers.forEach(
        (name, address) ->
            all.add(new Peer(all.size(), name, address, requireNonNull(exports.get(name)))));
    NodeContext node =
        new NodeContext(
            key.id(),
            new NodeKeyPairs(key.toBytes()),
            List.copyOf(all),
            Map.copyOf(shared),
            EventTransfer.of(defcon),
            new GlobalTagNames(defcon, key.id(), named, classes, remembered),
            new TrustStore(),
            new CrossedEventCache(remembered, all.size()),
            clock,
            new IncidentReporter(listener));
    List<String> topics = new ArrayList<>(formerTopics);
    topics.add(own.topic());
    StateFolder state = StateFolder.open(folder, node, topics);
    try {
      state.delegations.forEach(held -> node.trust().add(held.delegation(), held.source()));
      return new Node(this, node, defcon, state, transport);
    } catch (RuntimeException e) {
      state.close();
      throw e;
    }
  }

  Importer.Settings importing() {
    return new Importer.Settings(behind, grace, asideBytes);
  }

  private void checkPeer(String name) {
    require(peers.containsKey(name), "There is no peer '" + name + "'. Call peer for it first.");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
