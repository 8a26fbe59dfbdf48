package io.defcon.demo.host;

import static io.defcon.demo.shared.Parts.NAME;
import static io.defcon.demo.shared.Parts.NUMBER;
import static io.defcon.demo.shared.Parts.PLATFORM;
import static io.defcon.demo.shared.Parts.STRATEGY;
import static io.defcon.demo.shared.Parts.TYPE;
import static io.defcon.demo.shared.Types.CLOSED;
import static io.defcon.demo.shared.Types.END;
import static io.defcon.demo.shared.Types.EXPIRED;
import static io.defcon.demo.shared.Types.FILL;
import static io.defcon.demo.shared.Types.TICK;
import static io.defcon.demo.shared.Types.TRADE;
import static io.defcon.demo.shared.Types.WARNING;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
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
final class Hub implements AutoCloseable {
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
          Errands.SET_UP,
          Errands.TRADER,
          Errands.SYNC);

  private final Premises premises;
  private final Trouble trouble;
  private final Node node;
  private final Tag books;

  /** One to each other node's host. */
  private final List<Port> branches = new ArrayList<>();

  private long rounds;

  // Guarded by this.
  private final Map<String, Long> answered = new HashMap<>();
  private Summary.@Nullable Rogue rogue;

  private Hub(Defcon defcon, Premises premises, Settings settings, Extras extras, Trouble trouble)
      throws IOException {
    this.premises = premises;
    this.trouble = trouble;
    NodeKey key = NodeKey.generate();
    Address own = Errands.announce(key, premises.folder, Errands.HUB);
    String kafka = premises.open(extras, settings.workers());
    NodeBuilder builder =
        Errands.node(key, own, premises.folder.resolve(Errands.HUB), kafka, trouble);
    List<String> topics = new ArrayList<>(List.of(own.topic()));
    for (int number = 2; number <= extras.nodes(); number++) {
      String name = Errands.name(number);
      Address address = Credential.read(Errands.addressFile(premises.folder, name), Address.class);
      Tag host = defcon.createTag(name);
      builder.peer(name, address).export(name, EXPORTED);
      builder.tag(host, TagName.of(address.node(), Errands.HOST_TAG));
      branches.add(defcon.openPort(Errands.HOST_TAG, Label.secret(host)));
      topics.add(address.topic());
      answered.put(name, 0L);
    }
    premises.own(topics);
    books = defcon.createTag(Errands.BOOKS);
    defcon
        .openPort(Errands.BOOKS, Label.secret(books))
        .subscribe(
            Filter.eq(TYPE, Errands.SYNCED),
            SubscriptionOptions.defaults().inline(),
            this::onAnswer);
    node = builder.build(defcon);
    node.start();
  }

  static Hub open(Defcon defcon, Settings settings, Extras extras, Trouble trouble) {
    Premises premises = null;
    try {
      premises = new Premises();
      Hub hub = new Hub(defcon, premises, settings, extras, trouble);
      premises = null;
      return hub;
    } catch (IOException e) {
      throw new RunFailedException("the nodes cannot be started: " + e);
    } finally {
      if (premises != null) {
        premises.close();
      }
    }
  }

  /** Deals the traders out from the second node on, and the rogue to the last. Gives its own. */
  Map<Integer, Strategy> deal(Platform platform, List<Strategy> strategies) {
    int nodes = branches.size() + 1;
    List<Map<Integer, Strategy>> shares = new ArrayList<>();
    for (int i = 0; i < nodes; i++) {
      shares.add(new TreeMap<>());
    }
    for (int number = 1; number <= strategies.size(); number++) {
      shares.get(number % nodes).put(number, strategies.get(number - 1));
    }
    for (int i = 1; i < nodes; i++) {
      Port branch = branches.get(i - 1);
      branch.publish(
          branch
              .createEvent()
              .addPart(TYPE, Errands.SET_UP)
              .addPart(PLATFORM, platform)
              .addPart(Errands.BOOKS, books)
              .addPart(Errands.ROGUE, i == nodes - 1));
      // An event each, since a record has no room for all.
      shares
          .get(i)
          .forEach(
              (number, strategy) ->
                  branch.publish(
                      branch
                          .createEvent()
                          .addPart(TYPE, Errands.TRADER)
                          .addPart(NUMBER, number)
                          .addPart(STRATEGY, strategy)));
    }
    return shares.get(0);
  }

  /** Keeps the feed from running far ahead of the other nodes. */
  void onSent(long ticks) {
    if (ticks % TICKS_PER_ROUND == 0) {
      sync(ROUNDS_AHEAD);
    }
  }

  /** Waits until the others have handled all that was sent, and their answers have come. */
  void sync() {
    sync(0);
  }

  private void sync(int slack) {
    rounds++;
    for (Port branch : branches) {
      branch.publish(branch.createEvent().addPart(TYPE, Errands.SYNC).addPart(NUMBER, rounds));
    }
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!awaitRound(rounds - slack)) {
      trouble.check();
      premises.check();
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
    if (answer.has(Errands.ROGUE)) {
      rogue = answer.get(Errands.ROGUE, Summary.Rogue.class);
    }
    notifyAll();
  }

  /** As its own node's host counted it at the last sync. */
  synchronized Summary.Rogue rogue(long forgeriesAccepted) {
    return requireNonNull(rogue).withForgeriesAccepted(forgeriesAccepted);
  }

  @Override
  public void close() {
    try (premises) {
      node.close();
    }
  }
}
