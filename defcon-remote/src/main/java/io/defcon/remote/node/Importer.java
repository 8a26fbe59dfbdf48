package io.defcon.remote.node;

import io.defcon.remote.trust.Delegation;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The thread that reads this node's topic, and acts on each record in turn. */
final class Importer {
  private static final Duration PATIENCE = Duration.ofMillis(100);
  private static final Duration LONG_WAIT = Duration.ofMinutes(1);
  private static final int MAX_VERIFIED = 1_024;

  // What may be given to the runtime before it has handled the last. Its own backlog counts no
  // bytes and no mailboxes, so catching up would fill the heap, or have a slow handler cancelled.
  private static final int WINDOW_EVENTS = 16_384;
  private static final long WINDOW_BYTES = 16 << 20;

  final Arrivals arrivals;
  private final Common common;
  private final Transport.Reader reader;
  private final Doorkeeper doorkeeper;
  private final Invocations invocations;
  private final BooleanSupplier behind;
  private final Loop loop = new Loop("import", this::turn);

  /** The same proofs come with record after record. This saves time, and gives no trust. */
  private final Map<ByteBuffer, Delegation> verified = new HashMap<>();

  private volatile Position position;
  private long offset;
  private long fingerprint;
  private boolean resuming = true;
  private boolean rewind;
  private int eventsInWindow;
  private long bytesInWindow;

  /** Set once a good record may have been passed over, so that a restart reads it again. */
  private boolean pinned;

  Importer(
      Common common,
      Transport.Reader reader,
      Position position,
      Invocations invocations,
      BooleanSupplier behind) {
    this.behind = behind;
    this.common = common;
    this.reader = reader;
    this.position = position;
    this.offset = position.offset();
    this.fingerprint = position.fingerprint();
    this.invocations = invocations;
    this.doorkeeper = new Doorkeeper(common, position.marks());
    this.arrivals = new Arrivals(common);
  }

  void start() {
    reader.resume(offset);
    loop.start(common.incidents());
  }

  /** Any thread. All before it has been given to the runtime. */
  Position position() {
    return position;
  }

  void close() {
    loop.stop(thread -> reader.wake());
    reader.close();
  }

  private void turn() {
    if (common.border().isClosing()) {
      LockSupport.parkNanos(PATIENCE.toNanos());
      return;
    }
    reader.poll(this::take);
    if (rewind) {
      rewind = false;
      reader.resume(-1);
    }
    if (!pinned && (offset != position.offset() || fingerprint != position.fingerprint())) {
      position = new Position(position.topic(), offset, fingerprint, doorkeeper.marks());
    }
  }

  /** Waits as a port does, so a busy node leaves its input in Kafka. */
  private boolean take(long at, byte[] record) {
    boolean again = resuming && at == offset - 1;
    resuming = false;
    if (again) {
      // A topic that was made anew may have grown past the offset. The marks drop any repeats.
      rewind = Position.fingerprintOf(record) != fingerprint;
      return !rewind;
    }
    while (!common.border().awaitRoom(() -> !behind.getAsBoolean(), PATIENCE)) {
      if (loop.isStopping() || common.border().isClosing()) {
        return false;
      }
    }
    if (loop.isStopping()) {
      return false;
    }
    attempt(() -> read(at, record));
    offset = at + 1;
    fingerprint = Position.fingerprintOf(record);
    return true;
  }

  private void attempt(Runnable work) {
    loop.run(
        () -> {
          try {
            work.run();
          } catch (OutOfMemoryError e) {
            pinned = true;
            common
                .incidents()
                .report(
                    Incident.Kind.LOST,
                    "The heap was full as a record came. No later position is saved: restart the node with more memory, and it reads on from that record.");
          }
        });
  }

  /** Nothing of a record is acted on until all of it has been read. */
  private void read(long at, byte[] record) {
    Doorkeeper.Opened opened;
    BatchReader batch;
    List<Item> items;
    try {
      opened = doorkeeper.open(at, record);
      if (opened == null) {
        return;
      }
      batch = new BatchReader(common, opened.sender(), opened.contents(), this::verify);
      items = batch.items();
    } catch (IllegalArgumentException e) {
      doorkeeper.drop(Incident.Kind.MALFORMED, at, String.valueOf(e.getMessage()));
      return;
    }
    Peer sender = opened.sender();
    ImportRules rules = new ImportRules(common, sender, batch.proofs, common.clock().millis());
    items.forEach(item -> attempt(() -> act(sender, item, rules)));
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
