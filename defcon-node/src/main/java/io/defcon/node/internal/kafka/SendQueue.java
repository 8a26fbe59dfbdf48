package io.defcon.node.internal.kafka;

import io.defcon.node.internal.context.IncidentReporter;
import io.defcon.node.internal.trust.Peer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One peer's records, from their sealing until Kafka has acknowledged them. What Kafka refuses is
 * kept, to be sent again in order. Thread-safe.
 */
final class SendQueue {
  /** A record on its way. */
  static final class Pending {
    final byte[] record;

    /** Shared by the pieces of one event, so that its loss counts once. */
    private final AtomicInteger events;

    private final CompletableFuture<Void> settled = new CompletableFuture<>();
    private boolean acknowledged;
    private @Nullable Throwable refusal;

    private Pending(byte[] record, AtomicInteger events) {
      this.record = record;
      this.events = events;
    }
  }

  private final Peer peer;
  private final IncidentReporter incidents;
  private final Deque<Pending> waiting = new ArrayDeque<>();
  private final Deque<Pending> sent = new ArrayDeque<>();
  private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);
  private long waitingBytes;

  // Among those that are sent.
  private int acknowledged;
  private int refused;

  /** Why the waiting records came back, until someone has asked. */
  private @Nullable Throwable returned;

  SendQueue(Peer peer, IncidentReporter incidents) {
    this.peer = peer;
    this.incidents = incidents;
  }

  synchronized void add(List<byte[]> records, int events) {
    AtomicInteger shared = new AtomicInteger(events);
    for (byte[] record : records) {
      waiting.add(new Pending(record, shared));
      waitingBytes += record.length;
      last = waiting.getLast().settled;
    }
  }

  /** The next to send. There is none after a refusal, since it would overtake the refused one. */
  synchronized @Nullable Pending take() {
    Pending next = refused > 0 || returned != null ? null : waiting.poll();
    if (next != null) {
      waitingBytes -= next.record.length;
      sent.add(next);
    }
    return next;
  }

  /** Undoes the last {@link #take}. */
  synchronized void putBack() {
    Pending unsent = sent.removeLast();
    waiting.addFirst(unsent);
    waitingBytes += unsent.record.length;
    returnIfAllRefused();
  }

  /** Kafka may refuse one record and take the next, so each answer counts for itself. */
  void answer(Pending pending, @Nullable Throwable refusal) {
    for (Pending done : note(pending, refusal)) {
      if (done.refusal != null) {
        int events = done.events.getAndSet(0);
        incidents.loseUnsent(
            events,
            "Kafka refused a record with "
                + events
                + " events for "
                + peer
                + ", and took a later one: "
                + IncidentReporter.reason(done.refusal)
                + ". Check the topic's settings, and this node's right to write to it.");
      }
      done.settled.complete(null);
    }
  }

  /** Gives those that are now settled. The peer would not take one that has been overtaken. */
  private synchronized List<Pending> note(Pending pending, @Nullable Throwable refusal) {
    pending.acknowledged = refusal == null;
    pending.refusal = refusal;
    acknowledged += refusal == null ? 1 : 0;
    refused += refusal == null ? 0 : 1;
    List<Pending> settled = new ArrayList<>(1);
    while (acknowledged > 0 && (sent.getFirst().acknowledged || sent.getFirst().refusal != null)) {
      Pending first = sent.removeFirst();
      acknowledged -= first.acknowledged ? 1 : 0;
      refused -= first.acknowledged ? 0 : 1;
      settled.add(first);
    }
    returnIfAllRefused();
    return settled;
  }

  private void returnIfAllRefused() {
    if (refused > 0 && refused == sent.size()) {
      returned = sent.getFirst().refusal;
      refused = 0;
      while (!sent.isEmpty()) {
        sent.getLast().refusal = null;
        putBack();
      }
    }
  }

  /** Why Kafka has refused the waiting records, if it has since the last call. */
  synchronized @Nullable Throwable takeRefusal() {
    Throwable refusal = returned;
    returned = null;
    return refusal;
  }

  /** Completes when each record so far has been acknowledged, or reported as lost. */
  synchronized CompletableFuture<Void> settled() {
    return last; // They are settled in order.
  }

  synchronized long waitingBytes() {
    return waitingBytes;
  }

  /** Whether Kafka owes an answer. */
  synchronized boolean isSending() {
    return !sent.isEmpty();
  }

  /** In the records that have not been acknowledged. */
  synchronized long events() {
    return Stream.concat(sent.stream(), waiting.stream())
        .filter(one -> !one.acknowledged)
        .map(one -> one.events)
        .distinct()
        .mapToLong(AtomicInteger::get)
        .sum();
  }
}
