package io.defcon.demo.host.nodes;

import static io.defcon.demo.shared.PartNames.NAME;
import static io.defcon.demo.shared.PartNames.NUMBER;
import static io.defcon.demo.shared.PartNames.PLATFORM;
import static io.defcon.demo.shared.PartNames.STRATEGY;
import static io.defcon.demo.shared.PartNames.TYPE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.demo.host.books.RogueCounter;
import io.defcon.demo.host.setup.FailureListener;
import io.defcon.demo.host.setup.Isolation;
import io.defcon.demo.host.setup.PartyDeployer;
import io.defcon.demo.host.setup.RunFailedException;
import io.defcon.demo.shared.Platform;
import io.defcon.demo.shared.Strategy;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.remote.node.Node;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * The process of a node that has traders alone. It trusts the platform node with its orders' tags
 * and with nothing else, so signals and statements stay here although it exports every event.
 */
public final class TraderNode {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Defcon defcon;
  private final FailureListener failures;
  private final String name;
  private final RogueCounter rogueCounter = new RogueCounter();
  private final BlockingQueue<Event> messages = new LinkedBlockingQueue<>();
  private @Nullable UnitHandle rogue;

  private TraderNode(Defcon defcon, FailureListener failures, String name) {
    this.defcon = defcon;
    this.failures = failures;
    this.name = name;
  }

  /**
   * Takes the run's folder, its own name, the level of isolation and the workers. It prints a line
   * when its address is in the folder, reads Kafka's address, and runs until its input ends.
   */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Path.of(arguments[0]);
    String name = arguments[1];
    NodeKey key = NodeKey.generate();
    Address own = HostMessages.announce(key, folder, name);
    System.out.println();
    BufferedReader platformNode = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    String kafka = platformNode.readLine();
    if (kafka == null) {
      return;
    }
    new Thread(() -> exitWith(platformNode), "platform-watch").start();

    FailureListener failures = new FailureListener(line -> System.err.println(name + ": " + line));
    Defcon defcon =
        Defcon.builder().workers(Integer.parseInt(arguments[3])).listener(failures).build();
    try {
      Address platform =
          Credential.read(
              HostMessages.addressFile(folder, HostMessages.PLATFORM_NODE), Address.class);
      Tag host = defcon.createTag(HostMessages.HOST_TAG);
      Node node =
          HostMessages.node(key, own, folder.resolve(name), kafka, failures)
              .peer(HostMessages.PLATFORM_NODE, platform)
              .export(HostMessages.PLATFORM_NODE, Filter.any())
              .tag(host, TagName.of(key.id(), HostMessages.HOST_TAG))
              .delegation(
                  key.delegate(
                      TagName.classOf(key.id(), "order"), platform.node(), HostMessages.expiry()))
              .build(defcon);
      new TraderNode(defcon, failures, name).serve(node, host, Isolation.valueOf(arguments[2]));
    } catch (IOException | RuntimeException e) {
      System.err.println(name + ": " + (e instanceof RunFailedException ? e.getMessage() : e));
      System.exit(1);
    }
  }

  /** It has nothing to save, and must not outlive a platform node that was killed. */
  private static void exitWith(BufferedReader platformNode) {
    try {
      platformNode.transferTo(Writer.nullWriter());
    } catch (IOException e) {
      // The platform node has gone all the same.
    }
    System.exit(0);
  }

  private void serve(Node node, Tag host, Isolation isolation) throws InterruptedException {
    defcon
        .openPort("messages", Label.secret(host))
        .subscribe(
            Filter.in(TYPE, HostMessages.SET_UP, HostMessages.TRADER, HostMessages.SYNC),
            messages::add);
    node.start();
    Event setUp = messages.take();
    Port books = defcon.openPort("books", Label.secret(setUp.get(HostMessages.BOOKS, Tag.class)));
    SubscriptionOptions inline = SubscriptionOptions.defaults().inline().asPublished();
    defcon.tap(LedgerReporter.EVENTS, inline, new LedgerReporter(books));
    defcon.tap(RogueCounter.EVENTS, inline, rogueCounter);
    PartyDeployer parties =
        new PartyDeployer(defcon, setUp.get(PLATFORM, Platform.class), isolation);
    parties.offerMonitor();
    if (setUp.get(HostMessages.ROGUE, Boolean.class)) {
      rogue = parties.deploy(PartyDeployer.ROGUE, PartyDeployer.ROGUE, parties.rogue());
    }
    while (true) {
      Event message = messages.take();
      if (message.has(STRATEGY)) {
        parties.deployTrader(
            message.get(NUMBER, Integer.class), message.get(STRATEGY, Strategy.class));
      } else {
        answer(message.getLong(NUMBER), books);
      }
    }
  }

  private void answer(long round, Port books) {
    if (!defcon.awaitIdle(PATIENCE)) {
      throw new RunFailedException("it was busy for two minutes on end; run fewer traders");
    }
    failures.check();
    Event answer =
        books
            .createEvent()
            .addPart(TYPE, HostMessages.SYNCED)
            .addPart(NAME, name)
            .addPart(NUMBER, round);
    books.publish(
        rogue == null
            ? answer
            : answer.addPart(HostMessages.ROGUE, rogueCounter.result(rogue.counters(), 0)));
  }
}
