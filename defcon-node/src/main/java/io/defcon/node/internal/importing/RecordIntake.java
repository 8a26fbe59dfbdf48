package io.defcon.node.internal.importing;

import static java.util.Objects.requireNonNull;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.record.RecordPieces;
import io.defcon.node.internal.seal.RecordHeader;
import io.defcon.node.internal.state.DeliveredIds;
import io.defcon.node.internal.state.RecordId;
import io.defcon.node.internal.state.SetAsideEntry;
import io.defcon.node.internal.state.SetAsideFiles;
import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.NodeId;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of each record: it is delivered, set aside, left in Kafka for want of room
 * here, or dropped as forged or repeated. A record's id is noted only when it has been delivered.
 * For the importer's thread.
 */
final class RecordIntake {
  enum Outcome {
    /** Kafka's copy is no longer needed. */
    TAKEN,
    /** A restart must read it again. Those behind it go on. */
    LEFT,
    /** It is to be offered again at once. */
    POSTPONED
  }

  /**
   * Where a record was found.
   *
   * @param again whether it has been looked at before
   * @param readEarlier reads the node's earlier topics to their ends, and says if it could
   */
  record Origin(long offset, boolean again, BooleanSupplier readEarlier) {}

  private final IncidentReporter incidents;
  private final RecordAuthenticator authenticator;
  private final RecordDeliverer deliverer;
  private final SetAsideQuota aside;

  /** Waits until the runtime has room. False if the node is closing. */
  private final BooleanSupplier awaitRoom;

  /** Those whose records were set aside for a cause that holds for the next record too. */
  private final Set<NodeId> barred = new HashSet<>();

  /** The peers with a record left in Kafka, which their later ones must not overtake. */
  private final Set<NodeId> left = new HashSet<>();

  /** What the host last heard of each. */
  private final Map<String, SetAsideCause> told = new HashMap<>();

  /** Digests, since these records have no ids that can be read. */
  private final Set<UUID> newer = new HashSet<>();

  private DeliveredIds delivered;
  private boolean strangersLeft;
  private boolean unreadable;
  private boolean readableLater;

  /** After this, trying again would repeat events. */
  private boolean storageFailed;

  RecordIntake(
      NodeContext node,
      RecordDeliverer deliverer,
      SetAsideQuota aside,
      DeliveredIds delivered,
      BooleanSupplier awaitRoom) {
    this.incidents = node.incidents();
    this.authenticator = new RecordAuthenticator(node);
    this.deliverer = deliverer;
    this.aside = aside;
    this.delivered = delivered;
    this.awaitRoom = awaitRoom;
    barred.addAll(aside.senders());
  }

  DeliveredIds delivered() {
    return delivered;
  }

  Outcome take(Origin origin, byte[] record) {
    NodeId sender = null;
    try {
      if (RecordHeader.isNewer(record)) {
        return keepNewer(record);
      }
      RecordAuthenticator.Opened opened = authenticator.open(record);
      sender = opened.sender();
      return take(origin, opened, record);
    } catch (IllegalArgumentException e) {
      if (!origin.again) {
        drop(origin, e);
      }
      return Outcome.TAKEN;
    } catch (IOException e) {
      reportStorage(e);
    } catch (OutOfMemoryError e) {
      if (sender == null) {
        noteUnreadable(true);
      }
      incidents.report(
          Incident.Kind.SET_ASIDE,
          "A record stays in Kafka: " + SetAsideCause.FULL_HEAP.why() + ".");
    }
    return sender == null ? Outcome.LEFT : leave(sender);
  }

  private Outcome take(Origin origin, RecordAuthenticator.Opened opened, byte[] record)
      throws IOException {
    NodeId sender = opened.sender();
    RecordId id = opened.id();
    if (!id.follows(last(sender)) && !origin.readEarlier.getAsBoolean()) {
      return Outcome.POSTPONED;
    }
    RecordId last = last(sender);
    long missed = id.gapAfter(last);
    boolean listed = authenticator.peer(sender) != null;
    if (!id.isAfter(last)) {
      dropOld(origin, sender, id, last);
      return Outcome.TAKEN;
    } else if ((listed ? left.contains(sender) : strangersLeft) || (missed > 0 && unreadable)) {
      return leave(sender);
    }
    RecordPieces.Place place = RecordPieces.placeOf(opened.contents());
    if (!continues(sender, id, place)) {
      return passOrphan(sender, id, missed);
    }
    Outcome outcome =
        place == null || place.isLast()
            ? complete(origin, opened, record, listed ? 0 : missed)
            : keepPiece(sender, id, record, listed);
    if (outcome == Outcome.TAKEN && listed) {
      reportMissing(sender, missed);
    }
    return outcome;
  }

  private RecordId last(NodeId sender) {
    return delivered.last(sender).orLater(aside.last(sender));
  }

  /** Gives up a large event that has been broken off. False for a later piece of such a one. */
  private boolean continues(NodeId sender, RecordId id, RecordPieces.@Nullable Place place) {
    int index = place == null ? 0 : place.index();
    SetAsideFiles.Extent begun = aside.files.extent(SetAsideQuota.piecesOf(sender));
    if (begun == null) {
      return index == 0;
    } else if (index == begun.entries()
        && id.follows(begun.last())
        && begun.bytes() < 2L * RecordPieces.MAX_BYTES) {
      return true;
    }
    aside.files.remove(SetAsideQuota.piecesOf(sender));
    if (authenticator.peer(sender) != null) {
      delivered = delivered.with(sender, begun.last());
      incidents.miss(
          1,
          "Only a piece came of a large event of "
              + authenticator.describe(sender)
              + ". That node stopped while sending it, or Kafka lost the rest.");
    }
    return index == 0;
  }

  private Outcome passOrphan(NodeId sender, RecordId id, long missed) {
    if (authenticator.peer(sender) != null) {
      reportMissing(sender, missed);
      delivered = delivered.with(sender, id);
    }
    return Outcome.TAKEN;
  }

  private Outcome keepPiece(NodeId sender, RecordId id, byte[] record, boolean listed)
      throws IOException {
    if (!listed && !aside.hasRoom(sender)) {
      return leaveForRoom(sender, SetAsideCause.STRANGER);
    }
    aside.files.add(
        SetAsideQuota.piecesOf(sender), new SetAsideEntry(List.of(record), null, 0), id);
    return Outcome.TAKEN;
  }

  /** For a whole record, or the last piece. */
  private Outcome complete(
      Origin origin, RecordAuthenticator.Opened opened, byte[] record, long missed)
      throws IOException {
    NodeId sender = opened.sender();
    SetAsideCause bar = authenticator.barTo(sender);
    if (bar == null && barred.contains(sender) && !retry(sender)) {
      return storageFailed ? leave(sender) : Outcome.POSTPONED;
    }
    boolean room = aside.hasRoom(sender);
    if (bar != null && !room) {
      return leaveForRoom(sender, bar);
    }
    String pieces = SetAsideQuota.piecesOf(sender);
    boolean whole = aside.files.extent(pieces) == null;
    List<byte[]> records = whole ? new ArrayList<>() : aside.files.records(pieces);
    records.add(record);
    RecordDeliverer.Rest rest =
        bar != null
            ? new RecordDeliverer.Rest(null, bar)
            : deliver(
                "at offset " + origin.offset,
                sender,
                () -> whole ? opened.contents() : contentsOf(records),
                null,
                room);
    if (rest == null) {
      delivered = delivered.with(sender, opened.id());
    } else if (!room && rest.owed() == null) {
      return leaveForRoom(sender, rest.cause());
    } else {
      SetAsideEntry entry = new SetAsideEntry(records, rest.owed(), missed);
      aside.files.add(SetAsideQuota.nameOf(sender), entry, opened.id());
      if (bar != null || rest.cause().equals(SetAsideCause.FULL_HEAP)) {
        barred.add(sender);
      }
      tell(sender, rest.cause());
    }
    if (!whole) {
      aside.files.remove(pieces);
    }
    return Outcome.TAKEN;
  }

  private RecordDeliverer.@Nullable Rest deliver(
      String where,
      NodeId sender,
      Supplier<byte[]> contents,
      @Nullable Map<Integer, BitSet> owed,
      boolean inPart) {
    try {
      return deliverer.deliver(requireNonNull(authenticator.peer(sender)), contents, owed, inPart);
    } catch (IllegalArgumentException e) {
      // The peer did seal it, so something that it sent is gone.
      incidents.lose(
          1,
          "The record of "
              + authenticator.describe(sender)
              + " "
              + where
              + " was dropped: "
              + e.getMessage()
              + ". Check that node's release.");
      return null;
    }
  }

  private byte[] contentsOf(List<byte[]> records) {
    return RecordPieces.join(records, record -> authenticator.open(record).contents());
  }

  private Outcome keepNewer(byte[] record) throws IOException {
    UUID digest = UUID.nameUUIDFromBytes(record);
    if (!newer.contains(digest)) {
      if (!aside.hasRoomForNewer()) {
        tell("full", "Records of some node stay in Kafka", SetAsideCause.NEWER);
        return Outcome.LEFT;
      }
      aside.files.add(
          SetAsideQuota.NEWER, new SetAsideEntry(List.of(record), null, 0), RecordId.NONE);
      newer.add(digest);
    }
    tellNewer();
    return Outcome.TAKEN;
  }

  /** At the start, since a later release may have come. */
  void retryNewer() {
    if (aside.files.extent(SetAsideQuota.NEWER) != null) {
      Origin origin = new Origin(-1, true, () -> true);
      sift(
          SetAsideQuota.NEWER,
          entry -> {
            byte[] record = entry.records().get(0);
            if (RecordHeader.isNewer(record)) {
              newer.add(UUID.nameUUIDFromBytes(record));
              tellNewer();
              return entry;
            }
            return take(origin, record) == Outcome.TAKEN ? null : entry;
          });
    }
  }

  /** Tries again all that is set aside. */
  void retryAll() {
    aside.senders().forEach(this::retry);
  }

  /** Whether some sender's records wait for a cause that has gone, such as an expired address. */
  boolean isBarLifted() {
    return !barred.isEmpty()
        && !storageFailed
        && barred.stream().anyMatch(sender -> authenticator.barTo(sender) == null);
  }

  /** False if some were not even tried. */
  private boolean retry(NodeId sender) {
    String name = SetAsideQuota.nameOf(sender);
    SetAsideCause bar = authenticator.barTo(sender);
    if (bar != null) {
      tell(sender, bar);
      return false;
    }
    boolean[] stopped = {false};
    if (aside.files.extent(name) != null) {
      sift(
          name,
          entry -> {
            stopped[0] = stopped[0] || !awaitRoom.getAsBoolean();
            return stopped[0] ? entry : retry(sender, entry);
          });
    }
    if (stopped[0] || storageFailed) {
      return false;
    } else if (aside.files.extent(name) == null) {
      told.remove(name);
    }
    barred.remove(sender);
    return true;
  }

  /** It is judged as of now, but for its id, which was checked when it came. */
  private @Nullable SetAsideEntry retry(NodeId sender, SetAsideEntry entry) {
    reportMissing(sender, entry.missed());
    List<byte[]> records = entry.records();
    RecordDeliverer.Rest rest =
        deliver("that was set aside", sender, () -> contentsOf(records), entry.owed(), true);
    if (rest != null) {
      tell(sender, rest.cause());
      return new SetAsideEntry(records, rest.owed(), 0);
    }
    RecordHeader last = RecordHeader.of(records.get(records.size() - 1));
    delivered = delivered.with(sender, new RecordId(last.epoch(), last.sequence()));
    return null;
  }

  private void sift(String name, SetAsideFiles.Sieve sieve) {
    try {
      if (!storageFailed) {
        aside.files.sift(name, sieve);
      }
    } catch (IOException | OutOfMemoryError e) {
      storageFailed = true;
      reportStorage(e);
    }
  }

  /** Hears that some record was left in Kafka unread. It may be the one that a gap lacks. */
  void noteUnreadable(boolean passing) {
    unreadable = true;
    readableLater |= passing;
  }

  /**
   * Whether reading again what was left in Kafka could help a peer. If so, the caller must do it.
   */
  boolean beginRereading() {
    boolean helps = !storageFailed && (readableLater || left.stream().anyMatch(this::isFree));
    if (helps) {
      left.clear();
      strangersLeft = false;
      unreadable = false;
      readableLater = false;
    }
    return helps;
  }

  private boolean isFree(NodeId sender) {
    return aside.hasRoom(sender) && authenticator.barTo(sender) == null;
  }

  private Outcome leaveForRoom(NodeId sender, SetAsideCause cause) {
    incidents.report(
        Incident.Kind.SET_ASIDE,
        "There is no room to set aside more of "
            + authenticator.describe(sender)
            + ", so its records stay in Kafka for as long as that keeps them: "
            + cause.why()
            + ".");
    return leave(sender);
  }

  private Outcome leave(NodeId sender) {
    if (authenticator.peer(sender) == null) {
      strangersLeft = true;
    } else {
      left.add(sender);
    }
    return Outcome.LEFT;
  }

  private void dropOld(Origin origin, NodeId sender, RecordId id, RecordId last) {
    String record = "The record at offset " + origin.offset + " was dropped: ";
    String who = authenticator.describe(sender);
    if (id.epoch() != last.epoch()
        && !delivered.covers(sender, id)
        && id.isAfter(aside.last(sender))) {
      incidents.lose(
          1,
          record
              + "it is new here, and from before the start of "
              + who
              + " at "
              + Instant.ofEpochMilli(last.epoch())
              + ". If this goes on, that node has lost its state: restart it after that time, or"
              + " give it a new key.");
    } else if (!origin.again) {
      incidents.report(
          Incident.Kind.REPLAYED, record + "it or a later one of " + who + " came before.");
    }
  }

  private void drop(Origin origin, IllegalArgumentException why) {
    incidents.report(
        why instanceof RecordAuthenticator.WorthlessException known
            ? known.kind
            : Incident.Kind.MALFORMED,
        "The record at offset " + origin.offset + " was dropped: " + why.getMessage() + ".");
  }

  private void reportMissing(NodeId sender, long records) {
    if (records > 0) {
      incidents.miss(
          records,
          records
              + " records of "
              + authenticator.describe(sender)
              + " never came. Kafka has lost, altered or withheld them, or its retention ran out.");
    }
  }

  private void reportStorage(Throwable failure) {
    incidents.report(
        Incident.Kind.STORAGE,
        "Records cannot be kept in "
            + aside.files.folder()
            + ": "
            + failure
            + ". They stay where they are. Check the folder, the disk and the heap, and restart.");
  }

  private void tellNewer() {
    tell(SetAsideQuota.NEWER, "Records of some node are set aside", SetAsideCause.NEWER);
  }

  private void tell(NodeId sender, SetAsideCause cause) {
    String what = "Records of " + authenticator.describe(sender) + " are set aside";
    tell(SetAsideQuota.nameOf(sender), what, cause);
  }

  /** Once, until the cause changes. */
  private void tell(String name, String what, SetAsideCause cause) {
    if (!cause.equals(told.put(name, cause))) {
      incidents.report(cause.kind(), what + ": " + cause.why() + ".");
    }
  }
}
