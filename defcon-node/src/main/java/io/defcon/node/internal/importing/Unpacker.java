package io.defcon.node.internal.importing;

import static java.util.Objects.requireNonNull;

import io.defcon.Limit;
import io.defcon.formats.bytes.In;
import io.defcon.node.internal.context.Common;
import io.defcon.node.internal.context.Loop;
import io.defcon.node.internal.invocation.Invocations;
import io.defcon.node.internal.record.BatchReader;
import io.defcon.node.internal.record.Item;
import io.defcon.node.internal.rules.ImportRules;
import io.defcon.node.internal.state.AsideEntry;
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
final class Unpacker {
  private static final Duration LONG_WAIT = Duration.ofMinutes(1);
  private static final int MAX_VERIFIED = 1_024;

  // What may be given to the runtime before it has handled the last. Its own backlog counts no
  // bytes and no mailboxes, so catching up would fill the heap, or have a slow handler cancelled.
  private static final int WINDOW_EVENTS = 16_384;
  private static final long WINDOW_BYTES = 16 << 20;

  /** What is left of some contents, as {@link AsideEntry#owed} has it, and why. */
  record Rest(@Nullable Map<Integer, BitSet> owed, Obstacle obstacle) {}

  final Arrivals arrivals;
  private final Common common;
  private final Invocations invocations;
  private final Loop loop;
  private final long graceMillis;
  private final long maxValueBytes;

  /** The same proofs come with record after record. This saves time, and gives no trust. */
  private final Map<ByteBuffer, Delegation> verified = new HashMap<>();

  private int eventsInWindow;
  private long bytesInWindow;

  Unpacker(Common common, Invocations invocations, Loop loop, Duration grace) {
    this.common = common;
    this.invocations = invocations;
    this.loop = loop;
    this.graceMillis = grace.toMillis();
    this.maxValueBytes = (long) common.border().limits().count(Limit.VALUE_MIB) << 20;
    this.arrivals = new Arrivals(common);
  }

  /**
   * Nothing is acted on until all has been read.
   *
   * @param owed what an earlier try left
   * @param inPart whether some may be delivered although not all can
   * @return null if nothing is left
   * @throws IllegalArgumentException if the contents are malformed
   */
  @Nullable Rest deliver(
      Peer sender, Supplier<byte[]> contents, @Nullable Map<Integer, BitSet> owed, boolean inPart) {
    List<Item> items;
    ImportRules rules;
    Map<Integer, Split> splits = new HashMap<>();
    try {
      In in = new In(contents.get());
      long now = common.clock().millis();
      if (now - graceMillis >= in.fixed()) {
        return new Rest(owed, Obstacle.TOO_OLD);
      }
      BatchReader batch = new BatchReader(common, sender, in, this::verify);
      items = batch.items();
      rules = new ImportRules(common, sender, batch.proofs, now);
      BitSet none = new BitSet();
      for (int i = 0; i < items.size(); i++) {
        BitSet earlier = owed == null ? none : owed.get(i);
        Split split =
            earlier != null && items.get(i) instanceof Item.State state
                ? Split.of(state, earlier, rules, maxValueBytes)
                : null;
        Obstacle obstacle = split == null ? null : split.obstacle();
        if (obstacle != null && !inPart) {
          return new Rest(owed, obstacle);
        } else if (split != null) {
          splits.put(i, split);
        }
      }
    } catch (OutOfMemoryError e) {
      return new Rest(owed, Obstacle.FULL_HEAP);
    }
    return actOnAll(sender, items, splits, owed, rules);
  }

  private @Nullable Rest actOnAll(
      Peer sender,
      List<Item> items,
      Map<Integer, Split> splits,
      @Nullable Map<Integer, BitSet> owed,
      ImportRules rules) {
    Map<Integer, BitSet> left = new HashMap<>();
    Obstacle obstacle = null;
    boolean heapFull = false;
    for (int i = 0; i < items.size(); i++) {
      if (owed != null && !owed.containsKey(i)) {
        continue;
      }
      Split split = splits.isEmpty() ? null : splits.get(i);
      Item now = split == null ? items.get(i) : split.now();
      heapFull = heapFull || (now != null && !attempt(sender, now, rules));
      if (heapFull) {
        left.put(i, owed == null ? new BitSet() : requireNonNull(owed.get(i)));
        obstacle = Obstacle.FULL_HEAP;
      } else if (split != null && split.obstacle() != null) {
        left.put(i, split.delivered());
        obstacle = split.obstacle();
      }
    }
    return obstacle == null ? null : new Rest(left, obstacle);
  }

  /** False if the heap was full. Any other failure would come again, and is reported as a loss. */
  private boolean attempt(Peer sender, Item item, ImportRules rules) {
    try {
      act(sender, item, rules);
    } catch (OutOfMemoryError e) {
      return false;
    } catch (RuntimeException | Error e) {
      common.incidents().lose(1, "Something from " + sender + " could not be taken in: " + e);
    }
    return true;
  }

  private void act(Peer sender, Item item, ImportRules rules) {
    if (item instanceof Item.State state) {
      makeRoom(state);
      arrivals.admit(sender, state, rules);
    } else if (item instanceof Item.Trust trust) {
      learn(sender, trust.delegation());
    } else if (item instanceof Item.Request request) {
      invocations.serve(sender, request, rules);
    } else if (item instanceof Item.Answer answer) {
      invocations.answered(sender, answer);
    }
  }

  private void makeRoom(Item.State state) {
    if (eventsInWindow >= WINDOW_EVENTS || bytesInWindow >= WINDOW_BYTES) {
      awaitHandlers();
      eventsInWindow = 0;
      bytesInWindow = 0;
    }
    eventsInWindow++;
    bytesInWindow += state.bytes();
  }

  private void awaitHandlers() {
    BooleanSupplier handled = common.border().mark();
    while (!common.border().await(() -> handled.getAsBoolean() || loop.isStopping(), LONG_WAIT)
        && !common.border().isClosing()
        && !Thread.currentThread().isInterrupted()) {
      common
          .incidents()
          .report(
              Incident.Kind.OUTAGE,
              "The peers' events stay in Kafka, since a handler has been behind for a minute. Look for one that is stuck, or that waits for a peer.");
    }
  }

  private void learn(Peer sender, Delegation delegation) {
    if (!delegation.subject().equals(common.self())
        || !common.trust().add(delegation, "node " + sender.id)) {
      common
          .incidents()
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
