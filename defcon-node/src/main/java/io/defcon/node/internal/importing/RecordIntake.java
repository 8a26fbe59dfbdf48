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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what becomes of each record: it is delivered, set aside, left in Kafka for want of room
 * here, or dropped as forged or repeated. For the importer's thread.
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

  final ReplayGuard replays;
  final SetAsideRetrier retrier;
  private final IncidentReporter incidents;
  private final RecordAuthenticator authenticator;
  private final RecordDeliverer deliverer;
  private final SetAsideQuota aside;
  private final BooleanSupplier awaitRoom;

  /** The peers with a record left in Kafka, which their later ones must not overtake. */
  private final Set<NodeId> left = new HashSet<>();

  private boolean strangersLeft;
  private boolean unreadable;
  private boolean readableLater;

  RecordIntake(
      NodeContext node,
      RecordDeliverer deliverer,
      SetAsideQuota aside,
      DeliveredIds saved,
      BooleanSupplier awaitRoom) {
    this.incidents = node.incidents();
    this.authenticator = new RecordAuthenticator(node);
    this.deliverer = deliverer;
    this.aside = aside;
    this.awaitRoom = awaitRoom;
    this.replays = new ReplayGuard(incidents, authenticator, aside, saved);
    this.retrier =
        new SetAsideRetrier(incidents, authenticator, replays, deliverer, aside, awaitRoom);
  }

  /** At the start, since a later release may have come. */
  void takeNewerAgain() {
    retrier.retryNewer(record -> take(new Origin(-1, true, () -> true), record) == Outcome.TAKEN);
  }

  /** First waits until the runtime has room. */
  Outcome offer(Origin origin, byte[] record) {
    return awaitRoom.getAsBoolean() ? take(origin, record) : Outcome.POSTPONED;
  }

  private Outcome take(Origin origin, byte[] record) {
    NodeId sender = null;
    try {
      if (RecordHeader.isNewer(record)) {
        return retrier.addNewer(record) ? Outcome.TAKEN : Outcome.LEFT;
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
      retrier.reportStorage(e);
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
    if (!id.follows(replays.last(sender)) && !origin.readEarlier.getAsBoolean()) {
      return Outcome.POSTPONED;
    }
    long missed = id.gapAfter(replays.last(sender));
    boolean listed = authenticator.peer(sender) != null;
    if (!replays.isNew(sender, id, origin.offset, origin.again)) {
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
      replays.reportMissing(sender, missed);
    }
    return outcome;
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
      replays.noteDelivered(sender, begun.last());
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
      replays.reportMissing(sender, missed);
      replays.noteDelivered(sender, id);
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
    if (bar == null && !retrier.catchUp(sender)) {
      return retrier.hasStorageFailed() ? leave(sender) : Outcome.POSTPONED;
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
            : deliverer.deliver(
                requireNonNull(authenticator.peer(sender)),
                "at offset " + origin.offset,
                () -> whole ? opened.contents() : authenticator.contentsOf(records),
                null,
                room);
    if (rest == null) {
      replays.noteDelivered(sender, opened.id());
    } else if (!room && rest.owed() == null) {
      return leaveForRoom(sender, rest.cause());
    } else {
      retrier.add(
          sender, opened.id(), new SetAsideEntry(records, rest.owed(), missed), rest.cause());
    }
    if (!whole) {
      aside.files.remove(pieces);
    }
    return Outcome.TAKEN;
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
    boolean helps =
        !retrier.hasStorageFailed() && (readableLater || left.stream().anyMatch(this::isFree));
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

  private void drop(Origin origin, IllegalArgumentException why) {
    incidents.report(
        why instanceof RecordAuthenticator.RejectedException known
            ? known.kind
            : Incident.Kind.MALFORMED,
        "The record at offset " + origin.offset + " was dropped: " + why.getMessage() + ".");
  }
}
