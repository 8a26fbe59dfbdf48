package io.defcon.demo.host;

import static io.defcon.demo.shared.Parts.NAME;
import static io.defcon.demo.shared.Parts.NUMBER;
import static io.defcon.demo.shared.Parts.PLATFORM;
import static io.defcon.demo.shared.Parts.STRATEGY;
import static io.defcon.demo.shared.Parts.TYPE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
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
 * The process of a node that has traders alone. It trusts the hub with its orders' tags and with
 * nothing else, so signals and statements stay here although it exports every event.
 */
public final class Branch {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Defcon defcon;
  private final Trouble trouble;
  private final String name;
  private final RogueWatch rogueWatch = new RogueWatch();
  private final BlockingQueue<Event> errands = new LinkedBlockingQueue<>();
  private @Nullable UnitHandle rogue;

  private Branch(Defcon defcon, Trouble trouble, String name) {
    this.defcon = defcon;
    this.trouble = trouble;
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
    Address own = Errands.announce(key, folder, name);
    System.out.println();
    BufferedReader hub = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    String kafka = hub.readLine();
    if (kafka == null) {
      return;
    }
    new Thread(() -> exitWith(hub), "hub-watch").start();

    Trouble trouble = new Trouble(line -> System.err.println(name + ": " + line));
    Defcon defcon =
        Defcon.builder().workers(Integer.parseInt(arguments[3])).listener(trouble).build();
    try {
      Address platform = Credential.read(Errands.addressFile(folder, Errands.HUB), Address.class);
      Tag host = defcon.createTag(Errands.HOST_TAG);
      Node node =
          Errands.node(key, own, folder.resolve(name), kafka, trouble)
              .peer(Errands.HUB, platform)
              .export(Errands.HUB, Filter.any())
              .tag(host, TagName.of(key.id(), Errands.HOST_TAG))
              .delegation(
                  key.delegate(
                      TagName.classOf(key.id(), "order"), platform.node(), Errands.expiry()))
              .build(defcon);
      new Branch(defcon, trouble, name).serve(node, host, Isolation.valueOf(arguments[2]));
    } catch (IOException | RuntimeException e) {
      System.err.println(name + ": " + (e instanceof RunFailedException ? e.getMessage() : e));
      System.exit(1);
    }
  }

  /** It has nothing to save, and must not outlive a hub that was killed. */
  private static void exitWith(BufferedReader hub) {
    try {
      hub.transferTo(Writer.nullWriter());
    } catch (IOException e) {
      // The hub has gone all the same.
    }
    System.exit(0);
  }

  private void serve(Node node, Tag host, Isolation isolation) throws InterruptedException {
    defcon
        .openPort("errands", Label.secret(host))
        .subscribe(Filter.in(TYPE, Errands.SET_UP, Errands.TRADER, Errands.SYNC), errands::add);
    node.start();
    Event setUp = errands.take();
    Port books = defcon.openPort("books", Label.secret(setUp.get(Errands.BOOKS, Tag.class)));
    SubscriptionOptions inline = SubscriptionOptions.defaults().inline().asPublished();
    defcon.tap(Courier.EVENTS, inline, new Courier(books));
    defcon.tap(RogueWatch.EVENTS, inline, rogueWatch);
    Parties parties = new Parties(defcon, setUp.get(PLATFORM, Platform.class), isolation);
    parties.offerMonitor();
    if (setUp.get(Errands.ROGUE, Boolean.class)) {
      rogue = parties.deploy(Parties.ROGUE, Parties.ROGUE, parties.rogue());
    }
    while (true) {
      Event errand = errands.take();
      if (errand.has(STRATEGY)) {
        parties.deployTrader(
            errand.get(NUMBER, Integer.class), errand.get(STRATEGY, Strategy.class));
      } else {
        answer(errand.getLong(NUMBER), books);
      }
    }
  }

  private void answer(long round, Port books) {
    if (!defcon.awaitIdle(PATIENCE)) {
      throw new RunFailedException("it was busy for two minutes on end; run fewer traders");
    }
    trouble.check();
    Event answer =
        books
            .createEvent()
            .addPart(TYPE, Errands.SYNCED)
            .addPart(NAME, name)
            .addPart(NUMBER, round);
    books.publish(
        rogue == null
            ? answer
            : answer.addPart(Errands.ROGUE, rogueWatch.result(rogue.counters(), 0)));
  }
}
