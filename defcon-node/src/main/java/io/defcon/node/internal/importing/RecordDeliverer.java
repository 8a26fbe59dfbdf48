package io.defcon.node.internal.importing;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import io.defcon.formats.bytes.ByteReader;
import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.context.NodeThread;
import io.defcon.node.internal.invocation.Invocations;
import io.defcon.node.internal.record.RecordItem;
import io.defcon.node.internal.record.RecordReader;
import io.defcon.node.internal.rules.ImportRules;
import io.defcon.node.internal.state.SetAsideEntry;
import io.defcon.node.internal.trust.Peer;
import io.defcon.node.internal.trust.TrustStore;
import io.defcon.remote.node.Incident;
import io.defcon.remote.trust.Delegation;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a peer's contents, and acts on what can be acted on. For the importer's thread. */
final class RecordDeliverer {
  private static final Duration LONG_WAIT = Duration.ofMinutes(1);
  private static final int MAX_VERIFIED = 1_024;

  // What may be given to the runtime before it has handled the last. Its own backlog counts no
  // bytes and no mailboxes, so catching up would fill the heap, or have a slow handler cancelled.
  private static final int WINDOW_EVENTS = 16_384;
  private static final long WINDOW_BYTES = 16 << 20;

  /** What is left of some contents, as {@link SetAsideEntry#owed} has it, and why. */
  record Rest(@Nullable Map<Integer, BitSet> owed, SetAsideCause cause) {}

  final EventMerger merger;
  private final NodeContext node;
  private final Invocations invocations;
  private final NodeThread thread;
  private final long graceMillis;
  private final long maxValueBytes;

  /** The same proofs come with record after record. This saves time, and gives no trust. */
  private final Map<ByteBuffer, Delegation> verified = new HashMap<>();

  private int eventsInWindow;
  private long bytesInWindow;

  RecordDeliverer(NodeContext node, Invocations invocations, NodeThread thread, Duration grace) {
    this.node = node;
    this.invocations = invocations;
    this.thread = thread;
    this.graceMillis = grace.toMillis();
    this.maxValueBytes = (long) node.transfer().limits().count(Limit.VALUE_MIB) << 20;
    this.merger = new EventMerger(node);
  }

  /**
   * Nothing is acted on until all has been read.
   *
   * @param where how a report is to name the record
   * @param owed what an earlier try left
   * @param inPart whether some may be delivered although not all can
   * @return null if nothing is left, or the contents are malformed
   */
  @Nullable Rest deliver(
      Peer sender,
      String where,
      Supplier<byte[]> contents,
      @Nullable Map<Integer, BitSet> owed,
      boolean inPart) {
    List<RecordItem> items;
    ImportRules rules;
    Map<Integer, PartialDelivery> partials = new HashMap<>();
    try {
      ByteReader in = new ByteReader(contents.get());
      long now = node.clock().millis();
      if (now - graceMillis >= in.fixed()) {
        return new Rest(owed, SetAsideCause.TOO_OLD);
      }
      RecordReader batch = new RecordReader(node, sender, in, this::verify);
      items = batch.items();
      rules = new ImportRules(node, sender, batch.proofs, now);
      BitSet none = new BitSet();
      for (int i = 0; i < items.size(); i++) {
        BitSet earlier = owed == null ? none : owed.get(i);
        PartialDelivery partial =
            earlier != null && items.get(i) instanceof RecordItem.State state
                ? PartialDelivery.of(state, earlier, rules, maxValueBytes)
                : null;
        SetAsideCause cause = partial == null ? null : partial.cause();
        if (cause != null && !inPart) {
          return new Rest(owed, cause);
        } else if (partial != null) {
          partials.put(i, partial);
        }
      }
    } catch (OutOfMemoryError e) {
      return new Rest(owed, SetAsideCause.FULL_HEAP);
    } catch (IllegalArgumentException e) {
      // The peer did seal it, so something that it sent is gone.
      String what = "The record of " + sender + " " + where + " was dropped: " + e.getMessage();
      node.incidents().lose(1, what + ". Check that node's release.");
      return null;
    }
    return actOnAll(sender, items, partials, owed, rules);
  }

  private @Nullable Rest actOnAll(
      Peer sender,
      List<RecordItem> items,
      Map<Integer, PartialDelivery> partials,
      @Nullable Map<Integer, BitSet> owed,
      ImportRules rules) {
    Map<Integer, BitSet> left = new HashMap<>();
    SetAsideCause cause = null;
    boolean heapFull = false;
    for (int i = 0; i < items.size(); i++) {
      if (owed != null && !owed.containsKey(i)) {
        continue;
      }
      PartialDelivery partial = partials.isEmpty() ? null : partials.get(i);
      RecordItem now = partial == null ? items.get(i) : partial.now();
      heapFull = heapFull || (now != null && !attempt(sender, now, rules));
      if (heapFull) {
        left.put(i, owed == null ? new BitSet() : requireNonNull(owed.get(i)));
        cause = SetAsideCause.FULL_HEAP;
      } else if (partial != null && partial.cause() != null) {
        left.put(i, partial.delivered());
        cause = partial.cause();
      }
    }
    return cause == null ? null : new Rest(left, cause);
  }

  /** False if the heap was full. Any other failure would come again, and is reported as a loss. */
  private boolean attempt(Peer sender, RecordItem item, ImportRules rules) {
    try {
      act(sender, item, rules);
    } catch (OutOfMemoryError e) {
      return false;
    } catch (RuntimeException | Error e) {
      node.incidents().lose(1, "Something from " + sender + " could not be taken in: " + e);
    }
    return true;
  }

  private void act(Peer sender, RecordItem item, ImportRules rules) {
    if (item instanceof RecordItem.State state) {
      makeRoom(state);
      merger.admit(sender, state, rules);
    } else if (item instanceof RecordItem.Trust trust) {
      learn(sender, trust.delegation());
    } else if (item instanceof RecordItem.Request request) {
      invocations.serve(sender, request, rules);
    } else if (item instanceof RecordItem.Answer answer) {
      invocations.answered(sender, answer);
    }
  }

  private void makeRoom(RecordItem.State state) {
    if (eventsInWindow >= WINDOW_EVENTS || bytesInWindow >= WINDOW_BYTES) {
      awaitHandlers();
      eventsInWindow = 0;
      bytesInWindow = 0;
    }
    eventsInWindow++;
    bytesInWindow += state.bytes();
  }

  private void awaitHandlers() {
    BooleanSupplier handled = node.transfer().mark();
    while (!node.transfer().await(() -> handled.getAsBoolean() || thread.isStopping(), LONG_WAIT)
        && !node.transfer().isClosing()
        && !Thread.currentThread().isInterrupted()) {
      node.incidents()
          .report(
              Incident.Kind.OUTAGE,
              "The peers' events stay in Kafka, since a handler has been behind for a minute. Look for one that is stuck, or that waits for a peer.");
    }
  }

  private void learn(Peer sender, Delegation delegation) {
    if (!delegation.subject().equals(node.self())
        || !node.trust().add(delegation, "node " + sender.id)) {
      node.incidents()
          .report(
              Incident.Kind.REFUSED,
              sender
                  + " sent a delegation that is for another node, or is past its "
                  + TrustStore.MAX_PER_SOURCE
                  + ". It should delegate a class of tags, or for less time.");
    }
  }

  private Delegation verify(byte[] bytes) {
    if (verified.size() == MAX_VERIFIED) {
      verified.clear();
    }
    return verified.computeIfAbsent(ByteBuffer.wrap(bytes), any -> Delegation.of(bytes));
  }
}
