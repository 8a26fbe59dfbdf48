package io.defcon.node.internal.exporting;

import io.defcon.Part;
import io.defcon.internal.transfer.SharedEvent;
import io.defcon.formats.bytes.Out;
import io.defcon.node.internal.seal.Header;
import io.defcon.node.internal.seal.Keys;
import io.defcon.node.internal.seal.Sealer;
import io.defcon.node.internal.context.Common;
import io.defcon.node.internal.history.Crossing;
import io.defcon.node.internal.history.Step;
import io.defcon.node.internal.kafka.Transport;
import io.defcon.node.internal.record.BatchWriter;
import io.defcon.node.internal.record.Pieces;
import io.defcon.node.internal.rules.Clearance;
import io.defcon.node.internal.rules.ExportRules;
import io.defcon.node.internal.trust.Peer;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers what is for one peer into records. On the exporter's thread. */
public final class Link {
  /** Large enough that sealing and sending cost little for each event. */
  private static final int USUAL_BYTES = 256 << 10;

  private static final String TOO_LARGE =
      "over " + (Pieces.MAX_BYTES >> 20) + " MiB as written for a peer. Send less at a time.";

  final Peer peer;
  private final Common common;
  private final Transport.Writer writer;
  private final Duration lifetime;
  private final Clearance clearance;
  private final Sealer sealer;
  private BatchWriter batch;
  private Out contents = new Out();

  /** How large the contents of one record may be, as far as is known. */
  private int room;

  /** The states in the batch. */
  private int events;

  /** From a random start, so that an id from before a restart is not taken for a new one. */
  private long nextId = ByteBuffer.wrap(Keys.random(Long.BYTES)).getLong();

  /** The same for released parts. Every such number takes five bytes. */
  private final int releaseBase = (1 << 28) + 2 * (int) ((nextId >>> 20) & ((1 << 29) - 1));

  Link(Common common, Peer peer, Transport.Writer writer, long epoch, Duration lifetime) {
    this.common = common;
    this.peer = peer;
    this.writer = writer;
    this.lifetime = lifetime;
    this.clearance = new Clearance(common, peer);
    this.sealer = new Sealer(common.keys(), peer.id.toBytes(), epoch);
    this.batch = new BatchWriter(common, peer);
    this.room = writer.maxRecordBytes() - Header.OVERHEAD;
  }

  /** Tells the peer what it is to have of one state. True if that is anything. */
  boolean export(SharedEvent event, int revision) {
    boolean told = tell(event, revision);
    Crossing crossing = Crossing.of(event, peer);
    List<? extends Part> state = event.state(revision);
    if (crossing != null
        && (revision > 0 || crossing.steps().get(0).added().size() < state.size())) {
      common.crossings().weigh(crossing, state);
    }
    return told;
  }

  private boolean tell(SharedEvent event, int revision) {
    long now = common.clock().millis();
    ExportRules rules = new ExportRules(clearance, peer, now);
    Crossing known = Crossing.of(event, peer);
    List<Step> past = known == null ? List.of() : known.steps();
    ExportRules.Change change =
        revision == 0 ? rules.published(event) : rules.released(event, revision, past);
    if ((change.added().isEmpty() && change.deleted().isEmpty()) || !isReachable(now)) {
      return false;
    }
    Crossing crossing = known != null ? known : Crossing.outward(peer, event, nextId);
    List<Step> retold = rules.retold(past);
    int base = revision > 0 ? releaseBase : 0;
    Step news = crossing.number(base, revision > 0, change.deleted(), change.added());
    if (!Crossing.fits(past, news)) {
      return lose("An event has over 4,096 parts or 256 states. Publish it as several.");
    } else if (!write(crossing, retold, news)) {
      List<Part> rest = new ArrayList<>(change.added());
      rest.removeIf(part -> !batch.canCarry(part));
      news = crossing.number(base, revision > 0, change.deleted(), rest);
      if (!news.isEmpty() && !write(crossing, retold, news)) {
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
      event.note(crossing);
    }
    if (batch.size() >= Math.min(USUAL_BYTES, room)) {
      flush();
    }
    return true;
  }

  /** The crossing is known before the record leaves, since the answer may be quick. */
  private boolean write(Crossing crossing, List<Step> past, Step news) {
    int before = batch.size();
    if (!add(next -> next.state(crossing, past, news))) {
      return false;
    }
    events++;
    crossing.append(news);
    common.crossings().remember(crossing, batch.size() - (batch.size() > before ? before : 0));
    return true;
  }

  /** Adds an item to this record, or the next, or several. False if it cannot be carried. */
  public boolean add(Consumer<BatchWriter> item) {
    if (batch.tryAdd(item, room)) {
      return true;
    }
    flush();
    return batch.tryAdd(item, Pieces.MAX_BYTES);
  }

  /** False, with a report, once the peer's address has expired. */
  public boolean isReachable() {
    return isReachable(common.clock().millis());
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
    room = writer.maxRecordBytes(peer) - Header.OVERHEAD;
    byte[] key = peer.address.receivingKey();
    contents.truncate(0);
    batch.finish(common.clock().millis() + lifetime.toMillis(), contents);
    List<byte[]> records = Pieces.cut(contents.view(), room, some -> sealer.seal(some, key));
    if (records.size() > 1) {
      // So that one large event does not keep its buffers for good.
      batch = new BatchWriter(common, peer);
      contents = new Out();
    }
    int sent = events;
    events = 0;
    writer.send(peer, records, sent);
    return true;
  }

  private boolean lose(String why) {
    common.incidents().loseUnsent(1, "Not sent to " + peer + ": " + why);
    return false;
  }
}
