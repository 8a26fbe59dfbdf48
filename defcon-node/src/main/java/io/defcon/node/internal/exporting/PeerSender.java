package io.defcon.node.internal.exporting;

import io.defcon.Part;
import io.defcon.formats.bytes.ByteWriter;
import io.defcon.internal.transfer.SharedEvent;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.history.CrossedEvent;
import io.defcon.node.internal.history.EventStep;
import io.defcon.node.internal.kafka.Transport;
import io.defcon.node.internal.record.RecordPieces;
import io.defcon.node.internal.record.RecordWriter;
import io.defcon.node.internal.rules.ExportRules;
import io.defcon.node.internal.rules.PeerClearance;
import io.defcon.node.internal.seal.NodeKeyPairs;
import io.defcon.node.internal.seal.RecordHeader;
import io.defcon.node.internal.seal.RecordSealer;
import io.defcon.node.internal.trust.Peer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers what is for one peer into records. On the exporter's thread. */
public final class PeerSender {
  /** Large enough that sealing and sending cost little for each event. */
  private static final int USUAL_BYTES = 256 << 10;

  private static final String TOO_LARGE =
      "over " + (RecordPieces.MAX_BYTES >> 20) + " MiB as written for a peer. Send less at a time.";

  final Peer peer;
  private final NodeContext node;
  private final Transport.Writer writer;
  private final Duration lifetime;
  private final PeerClearance clearance;
  private final RecordSealer sealer;
  private RecordWriter batch;
  private ByteWriter contents = new ByteWriter();

  /** How large the contents of one record may be, as far as is known. */
  private int room;

  /** The states in the batch. */
  private int events;

  /** From a random start, so that an id from before a restart is not taken for a new one. */
  private long nextId = NodeKeyPairs.randomLong();

  /** The same for released parts. Every such number takes five bytes. */
  private final int releaseBase = (1 << 28) + 2 * (int) ((nextId >>> 20) & ((1 << 29) - 1));

  PeerSender(NodeContext node, Peer peer, Transport.Writer writer, long epoch, Duration lifetime) {
    this.node = node;
    this.peer = peer;
    this.writer = writer;
    this.lifetime = lifetime;
    this.clearance = new PeerClearance(node, peer);
    this.sealer = new RecordSealer(node.keys(), peer.id.toBytes(), epoch);
    this.batch = new RecordWriter(node, peer);
    this.room = writer.maxRecordBytes() - RecordHeader.OVERHEAD;
  }

  /** Tells the peer what it is to have of one state. True if that is anything. */
  boolean export(SharedEvent event, int revision) {
    boolean told = tell(event, revision);
    CrossedEvent crossed = CrossedEvent.of(event, peer);
    List<? extends Part> state = event.state(revision);
    if (crossed != null && (revision > 0 || crossed.steps().get(0).added().size() < state.size())) {
      node.crossedEvents().weigh(crossed, state);
    }
    return told;
  }

  private boolean tell(SharedEvent event, int revision) {
    long now = node.clock().millis();
    ExportRules rules = new ExportRules(clearance, peer, now);
    CrossedEvent known = CrossedEvent.of(event, peer);
    List<EventStep> past = known == null ? List.of() : known.steps();
    ExportRules.Change change =
        revision == 0 ? rules.published(event) : rules.released(event, revision, past);
    if ((change.added().isEmpty() && change.deleted().isEmpty()) || !isReachable(now)) {
      return false;
    }
    CrossedEvent crossed = known != null ? known : CrossedEvent.outward(peer, event, nextId);
    List<EventStep> retold = rules.retold(past);
    int base = revision > 0 ? releaseBase : 0;
    EventStep news = crossed.number(base, revision > 0, change.deleted(), change.added());
    if (!CrossedEvent.fits(past, news)) {
      return lose("An event has over 4,096 parts or 256 states. Publish it as several.");
    } else if (!write(crossed, retold, news)) {
      List<Part> rest = new ArrayList<>(change.added());
      rest.removeIf(part -> !batch.canCarry(part));
      news = crossed.number(base, revision > 0, change.deleted(), rest);
      if (!news.isEmpty() && !write(crossed, retold, news)) {
        return lose("An event, with its earlier states, is " + TOO_LARGE);
      }
      lose(
          "The parts "
              + change.added().stream()
                  .filter(part -> !rest.contains(part))
                  .map(Part::name)
                  .toList()
              + " hold a record or enum that must be shared with the node first, or are "
              + TOO_LARGE);
      if (news.isEmpty()) {
        return false;
      }
    }
    if (known == null) {
      nextId++;
      event.note(crossed);
    }
    if (batch.size() >= Math.min(USUAL_BYTES, room)) {
      flush();
    }
    return true;
  }

  /** The event is remembered before the record leaves, since the answer may be quick. */
  private boolean write(CrossedEvent crossed, List<EventStep> past, EventStep news) {
    int before = batch.size();
    if (!add(next -> next.state(crossed, past, news))) {
      return false;
    }
    events++;
    crossed.append(news);
    node.crossedEvents().remember(crossed, batch.size() - (batch.size() > before ? before : 0));
    return true;
  }

  /** Adds an item to this record, or the next, or several. False if it cannot be carried. */
  public boolean add(Consumer<RecordWriter> item) {
    if (batch.tryAdd(item, room)) {
      return true;
    }
    flush();
    return batch.tryAdd(item, RecordPieces.MAX_BYTES);
  }

  /** False, with a report, once the peer's address has expired. */
  public boolean isReachable() {
    return isReachable(node.clock().millis());
  }

  private boolean isReachable(long now) {
    return !peer.hasExpired(now)
        || lose("Its address expired at " + peer.address.expiry() + ". Get a new one from it.");
  }

  /** Sends the record that is under way. False if there is none. */
  boolean flush() {
    if (batch.isEmpty()) {
      return false;
    }
    room = writer.maxRecordBytes(peer) - RecordHeader.OVERHEAD;
    byte[] key = peer.address.receivingKey();
    contents.truncate(0);
    batch.finish(node.clock().millis() + lifetime.toMillis(), contents);
    List<byte[]> records = RecordPieces.cut(contents.view(), room, some -> sealer.seal(some, key));
    if (records.size() > 1) {
      // So that one large event does not keep its buffers for good.
      batch = new RecordWriter(node, peer);
      contents = new ByteWriter();
    }
    int sent = events;
    events = 0;
    writer.send(peer, records, sent);
    return true;
  }

  private boolean lose(String why) {
    node.incidents().loseUnsent(1, "Not sent to " + peer + ": " + why);
    return false;
  }
}
