package io.defcon.remote.node;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import io.defcon.Subscription;
import io.defcon.Tag;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.internal.transfer.DeployTerms;
import io.defcon.internal.transfer.EventTransfer;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.context.NodeThread;
import io.defcon.node.internal.exporting.Exporter;
import io.defcon.node.internal.exporting.TrustIssuer;
import io.defcon.node.internal.importing.Importer;
import io.defcon.node.internal.invocation.Invocations;
import io.defcon.node.internal.kafka.Transport;
import io.defcon.node.internal.state.Checkpointer;
import io.defcon.node.internal.state.ReadPosition;
import io.defcon.node.internal.state.StateFolder;
import io.defcon.node.internal.trust.Peer;
import io.defcon.node.internal.trust.TrustStore;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeKey;
import io.defcon.remote.trust.TagName;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * A runtime's exporter. It sends peers the events that the host chooses, without the parts that
 * they are not trusted with, and gives the runtime theirs, without the endorsements and privileges
 * that they are not trusted with. Kafka carries the records, and is trusted with nothing.
 *
 * <p>Build it before the units are deployed, {@link #start} it after, and close it before the
 * runtime. Thread-safe.
 */
public final class Node implements AutoCloseable {
  /**
   * The gate through which a unit trusts a peer with a tag. The request is a map of {@code tag},
   * {@code node} and {@code for}, and the reply is always true. The unit needs both {@code
   * DELEGATE_} privileges, and an output label without secrecy.
   */
  public static final String TRUST_GATE = "defcon.trust";

  private static final Duration EXPIRY_PERIOD = Duration.ofSeconds(1);

  /** How often closing follows what events set off, in a runtime that is never idle. */
  private static final int MAX_SETTLINGS = 128;

  private final NodeContext node;
  private final Defcon defcon;
  private final Exporter exporter;
  private final Importer importer;
  private final Invocations invocations;
  private final TrustIssuer issuer;
  private final Checkpointer checkpointer;
  private final Predicate<Duration> writeOut;
  private final Subscription gate;
  private final Subscription watch;
  private final NodeThread expiries;

  /** The losses that a flush has answered for. */
  private final AtomicLong flushedLosses = new AtomicLong();

  private boolean started;
  private boolean closed;

  /** Closes what it has opened, if it fails. */
  Node(NodeBuilder settings, NodeContext node, Defcon defcon, StateFolder folder, Transport kafka) {
    this.node = node;
    this.defcon = defcon;
    this.writeOut = settings.written;
    Deque<Runnable> undo = new ArrayDeque<>();
    try {
      Transport.Writer writer = kafka.writer(node.incidents(), node.peers().size());
      undo.push(writer::close);
      List<Transport.Reader> readers = new ArrayList<>();
      for (ReadPosition.Cursor cursor : folder.position.cursors()) {
        Transport.Reader reader = kafka.reader(cursor.topic(), node.incidents());
        undo.push(reader::close);
        readers.add(reader);
      }
      exporter = new Exporter(node, writer, folder.epoch, settings.lifetime, settings.buffer);
      issuer = new TrustIssuer(node, settings.key, exporter);
      invocations = new Invocations(node, defcon, exporter, settings.permits);
      importer = new Importer(settings.importing(), node, readers, folder, invocations);
      checkpointer =
          new Checkpointer(
              node, folder, importer::position, time -> awaitAnswers(time) && writeOut.test(time));
      gate = node.transfer().openTrustGate(TRUST_GATE, issuer);
    } catch (RuntimeException e) {
      undo.forEach(Runnable::run);
      throw e;
    }
    settings.delegations.forEach(issuer::add);
    watch =
        node.transfer()
            .watch(
                node.peers().stream().flatMap(peer -> peer.exports.stream()).distinct().toList(),
                exporter::offer);
    exporter.start();
    checkpointer.start();
    expiries = new NodeThread("expiry", node.incidents(), this::expire);
    expiries.start();
  }

  /** On a thread of its own, since the others can be held up by Kafka or by a peer. */
  private void expire() throws InterruptedException {
    Thread.sleep(EXPIRY_PERIOD.toMillis());
    long now = node.clock().millis();
    invocations.evict(now);
    for (TrustStore.Held expired : node.trust().purge(now)) {
      if (expired.source().equals(TrustStore.HOST)) {
        node.incidents()
            .report(Incident.Kind.EXPIRED, "This no longer holds: " + expired.delegation() + ".");
      }
    }
  }

  /**
   * Begins to describe a node.
   *
   * @param key its secret
   * @param address its own address, which names the topic that it reads
   * @param folder where it keeps its position and the trust that it is given while it runs
   */
  public static NodeBuilder builder(NodeKey key, Address address, Path folder) {
    return new NodeBuilder(key, address, requireNonNull(folder, "folder"));
  }

  /** Begins to read the peers' events, from where the node last left off. Exporting has begun. */
  public synchronized void start() {
    checkOpen();
    if (!started) {
      started = true;
      importer.start();
    }
  }

  /**
   * Trusts a peer with a tag until the node closes or the time is up, and sends it the certificate.
   * The peer keeps that for all of the time.
   *
   * @throws IllegalArgumentException if there is no such peer, or this node is not trusted with the
   *     tag itself
   */
  public Delegation trust(String peer, Tag tag, Duration validity) {
    Delegation delegation = issuer.issue(node.peer(peer), tag, validity);
    issuer.add(delegation);
    return delegation;
  }

  /**
   * As {@link NodeBuilder#delegation}, for renewals and the like.
   *
   * @throws IllegalArgumentException if it is for a class of this node's that the builder had no
   *     delegation for, since tags get their class when they first cross
   */
  public void add(Delegation delegation) {
    TagName tag = delegation.tag();
    if (tag.kind() == TagName.Kind.CLASS
        && tag.creator().equals(node.self())
        && !node.tags().hasClass(tag.name())) {
      throw new IllegalArgumentException(
          "This node began without " + tag + ". Give the builder a delegation for it.");
    }
    issuer.add(delegation);
  }

  /**
   * Takes a peer's new address. What was set aside for want of it is then delivered.
   *
   * @throws IllegalArgumentException if it is no peer's
   */
  public void renew(Address address) {
    Peer renewed =
        node.peers().stream()
            .filter(peer -> peer.id.equals(address.node()))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        address.node() + " is no peer. Give new peers to the builder."));
    renewed.address = address;
    issuer.announceAgain(renewed);
  }

  /**
   * Asks a peer to deploy a unit from a jar that it has and {@linkplain NodeBuilder#permit
   * permits}. This node must be trusted with every tag that the unit reads, endorses with,
   * declassifies or is granted. Events that are exported after this call find the unit there. It is
   * undeployed within a second of that trust's end, and when the peer's node closes.
   *
   * @param name the deployment's, which there follows this node's name and a colon
   * @param sha256 the jar's, in hexadecimal
   * @param spec {@link UnitSpec#offered} with the class's binary name, and then labels, grants,
   *     declassification and config
   * @return completes when the peer has deployed it, and fails with the reason if it refuses. It
   *     waits for as long as the peer is down.
   * @throws IllegalArgumentException if the peer is not trusted with what the unit reads and is
   *     granted
   */
  public CompletableFuture<Void> invoke(String peer, String name, String sha256, UnitSpec spec) {
    return invocations.ask(node.peer(peer), name, sha256, DeployTerms.of(spec));
  }

  /**
   * Waits until the events so far have been handled, and Kafka has acknowledged what is to be
   * exported of them and of what they set off.
   *
   * @return false if the time ran out, the thread was interrupted, or the runtime is closing; and
   *     if something was {@linkplain #lost lost} on its way out, that no earlier call was false for
   * @throws IllegalStateException on a runtime thread
   */
  public boolean flush(Duration timeout) {
    node.transfer().checkOutside("flush");
    long known = flushedLosses.get();
    if (!awaitAnswers(timeout)) {
      return false;
    }
    long losses = node.incidents().unsent();
    flushedLosses.accumulateAndGet(losses, Math::max);
    return losses == known;
  }

  private boolean awaitAnswers(Duration timeout) {
    long start = System.nanoTime();
    return node.transfer().settle(timeout)
        && exporter.flush(timeout.minusNanos(System.nanoTime() - start));
  }

  /** The events and released states that have been put into records, once for each peer. */
  public long exported() {
    return exporter.exported();
  }

  /** The events and released states that have been given to the runtime. */
  public long imported() {
    return importer.imported();
  }

  /**
   * The events that were lost in whole or in part, on their way out or in. One that was for several
   * peers counts for each, and a record that could not be read counts as one event.
   */
  public long lost() {
    return node.incidents().lost();
  }

  /**
   * The peers' records that cannot be delivered as things are, and are kept: in the node's folder,
   * still sealed, or past its limit in Kafka. They are tried again when an address is renewed or
   * trust is added, from time to time, and at each start.
   */
  public long setAside() {
    return importer.setAside();
  }

  /** How many incidents of a kind there have been, told to the listener or not. */
  public long count(Incident.Kind kind) {
    return node.incidents().count(kind);
  }

  /**
   * Stops reading, exports what the runtime has accepted for as long as that makes progress, and
   * saves the position. It gives up after {@link Limit#DRAIN_TIME} without any, or when the thread
   * is interrupted, and counts the rest as {@linkplain #lost lost}. The runtime goes on.
   *
   * @throws IllegalStateException on a runtime thread
   */
  @Override
  public void close() {
    node.transfer().checkOutside("Closing a node");
    synchronized (this) {
      if (closed) {
        return;
      }
      closed = true;
    }
    boolean interrupted = Thread.interrupted(); // An earlier interrupt must not cost events.
    importer.close();
    checkpointer.stop();
    expiries.stop(Thread::interrupt);
    ReadPosition reached = importer.position();
    Duration patience = node.transfer().drainTime();
    boolean settled = node.transfer().withoutRestartWaits(() -> settle(patience));
    watch.cancel();
    gate.cancel();
    boolean flushed = exporter.drain(patience);
    interrupted |= Thread.interrupted();
    exporter.close();
    invocations.close();
    checkpointer.close(reached, () -> settled && flushed && writeOut.test(patience));
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for the runtime to handle what it has. False, with a report, if it does not. */
  private boolean settle(Duration patience) {
    EventTransfer transfer = node.transfer();
    if (!transfer.settle(patience) && (!transfer.drain() || transfer.isClosing())) {
      reportUnhandled(defcon.counters().backlog());
      return false;
    }
    long start = System.nanoTime();
    for (int i = 0; i < MAX_SETTLINGS && !defcon.awaitIdle(Duration.ZERO); i++) {
      if (!node.transfer().settle(patience.minusNanos(System.nanoTime() - start))) {
        break;
      }
    }
    return true;
  }

  private void reportUnhandled(long backlog) {
    if (backlog > 0 && node.peers().stream().anyMatch(peer -> !peer.exports.isEmpty())) {
      node.incidents()
          .loseUnsent(
              backlog,
              "The node closed while "
                  + backlog
                  + " events waited in the runtime, so nothing more of them is exported. Look for"
                  + " a handler that is stuck, or raise the limit DRAIN_TIME.");
    }
  }

  private void checkOpen() {
    if (closed) {
      throw new IllegalStateException("The node is closed. Build another.");
    }
  }

  @Override
  public String toString() {
    return "Node[" + node.self() + "]";
  }
}
