package io.defcon.node.internal.importing;

import static java.util.Objects.requireNonNull;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.seal.RecordHeader;
import io.defcon.node.internal.state.RecordId;
import io.defcon.node.internal.state.SetAsideEntry;
import io.defcon.node.internal.state.SetAsideFiles;
import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.NodeId;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Takes the records that cannot be delivered yet, tells the host why, and tries them again. For the
 * importer's thread.
 */
final class SetAsideRetrier {
  private final IncidentReporter incidents;
  private final RecordAuthenticator authenticator;
  private final ReplayGuard replays;
  private final RecordDeliverer deliverer;
  private final SetAsideQuota aside;

  /** Waits until the runtime has room. False if the node is closing. */
  private final BooleanSupplier awaitRoom;

  /** Those whose records were set aside for a cause that holds for the next record too. */
  private final Set<NodeId> barred = new HashSet<>();

  /** What the host last heard of each. */
  private final Map<String, SetAsideCause> told = new HashMap<>();

  /** Digests, since these records have no ids that can be read. */
  private final Set<UUID> newer = new HashSet<>();

  /** After this, trying again would repeat events. */
  private boolean storageFailed;

  SetAsideRetrier(
      IncidentReporter incidents,
      RecordAuthenticator authenticator,
      ReplayGuard replays,
      RecordDeliverer deliverer,
      SetAsideQuota aside,
      BooleanSupplier awaitRoom) {
    this.incidents = incidents;
    this.authenticator = authenticator;
    this.replays = replays;
    this.deliverer = deliverer;
    this.aside = aside;
    this.awaitRoom = awaitRoom;
    barred.addAll(aside.senders());
  }

  boolean hasStorageFailed() {
    return storageFailed;
  }

  void add(NodeId sender, RecordId id, SetAsideEntry entry, SetAsideCause cause)
      throws IOException {
    aside.files.add(SetAsideQuota.nameOf(sender), entry, id);
    if (cause.barsSender()) {
      barred.add(sender);
    }
    tell(sender, cause);
  }

  /** For a record of a later protocol. False if there is no room. */
  boolean addNewer(byte[] record) throws IOException {
    UUID digest = UUID.nameUUIDFromBytes(record);
    if (!newer.contains(digest)) {
      if (!aside.hasRoomForNewer()) {
        tell("full", "Records of some node stay in Kafka", SetAsideCause.NEWER);
        return false;
      }
      aside.files.add(
          SetAsideQuota.NEWER, new SetAsideEntry(List.of(record), null, 0), RecordId.NONE);
      newer.add(digest);
    }
    tellNewer();
    return true;
  }

  /** Offers those of them that this release can read, and keeps what is not taken. */
  void retryNewer(Predicate<byte[]> take) {
    if (aside.files.extent(SetAsideQuota.NEWER) != null) {

      sift(
          SetAsideQuota.NEWER,
          entry -> {
            byte[] record = entry.records().get(0);
            if (RecordHeader.isNewer(record)) {
              newer.add(UUID.nameUUIDFromBytes(record));
              tellNewer();
              return entry;
            }
            return take.test(record) ? null : entry;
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

  /** Tries those that a sender's next record must not overtake. False if it could not. */
  boolean catchUp(NodeId sender) {
    return !barred.contains(sender) || retry(sender);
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
    replays.reportMissing(sender, entry.missed());
    List<byte[]> records = entry.records();
    RecordDeliverer.Rest rest =
        deliverer.deliver(
            requireNonNull(authenticator.peer(sender)),
            "that was set aside",
            () -> authenticator.contentsOf(records),
            entry.owed(),
            true);
    if (rest != null) {
      tell(sender, rest.cause());
      return new SetAsideEntry(records, rest.owed(), 0);
    }
    RecordHeader last = RecordHeader.of(records.get(records.size() - 1));
    replays.noteDelivered(sender, new RecordId(last.epoch(), last.sequence()));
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

  void reportStorage(Throwable failure) {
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
