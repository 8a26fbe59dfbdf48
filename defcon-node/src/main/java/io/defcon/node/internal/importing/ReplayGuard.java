package io.defcon.node.internal.importing;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.state.DeliveredIds;
import io.defcon.node.internal.state.RecordId;
import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.NodeId;
import java.time.Instant;

/**
 * Knows how far each sender's records have got, and so which are repeats and which never came. For
 * the importer's thread.
 */
final class ReplayGuard {
  private final IncidentReporter incidents;
  private final RecordAuthenticator senders;
  private final SetAsideQuota aside;
  private DeliveredIds delivered;

  ReplayGuard(
      IncidentReporter incidents,
      RecordAuthenticator senders,
      SetAsideQuota aside,
      DeliveredIds saved) {
    this.incidents = incidents;
    this.senders = senders;
    this.aside = aside;
    this.delivered = saved;
  }

  DeliveredIds delivered() {
    return delivered;
  }

  /** Not for a record that is only set aside, which its file answers for. */
  void noteDelivered(NodeId sender, RecordId id) {
    delivered = delivered.with(sender, id);
  }

  /** The last that was delivered or set aside. */
  RecordId last(NodeId sender) {
    return delivered.last(sender).orLater(aside.last(sender));
  }

  /**
   * False, with a report, unless it comes after the last. One that is read {@code again} was not
   * replayed.
   */
  boolean isNew(NodeId sender, RecordId id, long offset, boolean again) {
    RecordId last = last(sender);
    if (id.isAfter(last)) {
      return true;
    }
    String record = "The record at offset " + offset + " was dropped: ";
    String who = senders.describe(sender);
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
    } else if (!again) {
      incidents.report(
          Incident.Kind.REPLAYED, record + "it or a later one of " + who + " came before.");
    }
    return false;
  }

  void reportMissing(NodeId sender, long records) {
    if (records > 0) {
      incidents.miss(
          records,
          records
              + " records of "
              + senders.describe(sender)
              + " never came. Kafka has lost, altered or withheld them, or its retention ran out.");
    }
  }
}
