package io.defcon.demo.host.nodes;

import static io.defcon.demo.shared.EventTypes.CLOSED;
import static io.defcon.demo.shared.EventTypes.END;
import static io.defcon.demo.shared.EventTypes.EXPIRED;
import static io.defcon.demo.shared.EventTypes.FILL;
import static io.defcon.demo.shared.EventTypes.TICK;
import static io.defcon.demo.shared.EventTypes.TRADE;
import static io.defcon.demo.shared.EventTypes.WARNING;
import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static io.defcon.demo.shared.PartNames.STRATEGY;
import static io.defcon.demo.shared.PartNames.TYPE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.demo.host.books.DaySummary;
import io.defcon.demo.host.setup.FailureListener;
import io.defcon.demo.host.setup.HostOptions;
import io.defcon.demo.host.setup.RunFailedException;
import io.defcon.demo.host.setup.TradingSettings;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Strategy;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.remote.node.Node;
import io.defcon.remote.node.NodeBuilder;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The platform's node, in a run on several. It trusts the others with none of its tags. A fill is
 * secret to its order's tag, so the labels alone send it to the one node that made that.
 */
public final class PlatformNode implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final long POLL_MILLIS = 100;

  // The feed may be this many rounds of this many ticks ahead of the slowest node.
  private static final int TICKS_PER_ROUND = 256;
  private static final int ROUNDS_AHEAD = 4;

  private static final Filter EXPORTED =
      Filter.in(
          TYPE,
          TICK,
          TRADE,
          FILL,
          CLOSED,
          EXPIRED,
          WARNING,
          END,
          HostMessages.SET_UP,
          HostMessages.TRADER,
          HostMessages.SYNC);

  private final NodeProcesses processes;
  private final FailureListener failures;
  private final Node node;
  private final Tag books;

  /** One to each other node's host. */
  private final List<Port> traderNodes = new ArrayList<>();

  private long rounds;

  // Guarded by this.
  private final Map<String, Long> answered = new HashMap<>();
  private DaySummary.@Nullable Rogue rogue;

  public PlatformNode(
      Defcon defcon,
      NodeProcesses processes,
      TradingSettings settings,
      HostOptions options,
      FailureListener failures)
      throws IOException {
    this.processes = processes;
    this.failures = failures;
    NodeKey key = NodeKey.generate();
    Address own = HostMessages.announce(key, processes.folder, HostMessages.PLATFORM_NODE);
    String kafka = processes.open(options, settings.workers());
    NodeBuilder builder =
        HostMessages.node(
            key, own, processes.folder.resolve(HostMessages.PLATFORM_NODE), kafka, failures);
    List<String> topics = new ArrayList<>(List.of(own.topic()));
    for (int number = 2; number <= options.nodes(); number++) {
      String name = HostMessages.name(number);
      Address address =
          Credential.read(HostMessages.addressFile(processes.folder, name), Address.class);
      Tag host = defcon.createTag(name);
      builder.peer(name, address).export(name, EXPORTED);
      builder.tag(host, TagName.of(address.node(), HostMessages.HOST_TAG));
      traderNodes.add(defcon.openPort(HostMessages.HOST_TAG, Label.secret(host)));
      topics.add(address.topic());
      answered.put(name, 0L);
    }
    processes.own(topics);
    books = defcon.createTag(HostMessages.BOOKS);
    defcon
        .openPort(HostMessages.BOOKS, Label.secret(books))
        .subscribe(
            Filter.eq(TYPE, HostMessages.SYNCED),
            SubscriptionOptions.defaults().inline(),
            this::onAnswer);
    node = builder.build(defcon);
    node.start();
  }

  /** Deals the traders out from the second node on, and the rogue to the last. Gives its own. */
  public Map<Integer, Strategy> deal(Platform platform, List<Strategy> strategies) {
    for (Port traderNode : traderNodes) {
      traderNode.publish(
          traderNode
              .createEvent()
              .addPart(TYPE, HostMessages.SET_UP)
              .addPart(PLATFORM, platform)
              .addPart(HostMessages.BOOKS, books)
              .addPart(HostMessages.ROGUE, traderNode.equals(Iterables.getLast(traderNodes))));
    }
    Map<Integer, Strategy> own = new TreeMap<>();
    for (int number = 1; number <= strategies.size(); number++) {
      Strategy strategy = strategies.get(number - 1);
      int place = number % (traderNodes.size() + 1);
      if (place == 0) {
        own.put(number, strategy);
      } else {
        // An event each, since a record has no room for all.
        Port traderNode = traderNodes.get(place - 1);
        traderNode.publish(
            traderNode
                .createEvent()
                .addPart(TYPE, HostMessages.TRADER)
                .addPart(NUMBER, number)
                .addPart(STRATEGY, strategy));
      }
    }
    return own;
  }

  /** Keeps the feed from running far ahead of the other nodes. */
  public void onSent(long ticks) {
    if (ticks % TICKS_PER_ROUND == 0) {
      sync(ROUNDS_AHEAD);
    }
  }

  /** Waits until the others have handled all that was sent, and their answers have come. */
  public void sync() {
    sync(0);
  }

  private void sync(int slack) {
    rounds++;
    for (Port traderNode : traderNodes) {
      traderNode.publish(
          traderNode.createEvent().addPart(TYPE, HostMessages.SYNC).addPart(NUMBER, rounds));
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!awaitRound(rounds - slack)) {
      failures.check();
      processes.check();
      if (System.nanoTime() - deadline > 0) {
        throw new RunFailedException("a node has not answered for two minutes; check Kafka");
      }
    }
  }

  @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
  private synchronized boolean awaitRound(long round) {
    if (answered.values().stream().allMatch(last -> last >= round)) {
      return true;
    }
    try {
      wait(POLL_MILLIS);
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RunFailedException("the run was interrupted");
    }
  }

  private synchronized void onAnswer(Event answer) {
    answered.put(answer.getString(NAME), answer.getLong(NUMBER));
    if (answer.has(HostMessages.ROGUE)) {
      rogue = answer.get(HostMessages.ROGUE, DaySummary.Rogue.class);
    }
    notifyAll();
  }

  /** As its own node's host counted it at the last sync. */
  public synchronized DaySummary.Rogue rogue(long forgeriesAccepted) {
    return requireNonNull(rogue).withForgeriesAccepted(forgeriesAccepted);
  }

  @Override
  public void close() {
    node.close();
  }
}
