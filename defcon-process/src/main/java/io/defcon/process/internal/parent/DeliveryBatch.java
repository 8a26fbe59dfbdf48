package io.defcon.process.internal.parent;

import io.defcon.Event;
import io.defcon.formats.bytes.ValueReferences;
import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.StandInBatch;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.process.internal.wire.MessageKind;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.process.internal.wire.WireMessage;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Deliveries that a child has been sent ahead of their turn. Their calls come back in order on one
 * connection, and each unit's proxy serves its own when the worker gets to it. Used on that worker.
 */
final class DeliveryBatch implements StandInBatch {
  private static final int MAX_DELIVERIES = 1_024;
  private static final long MAX_WEIGHT = 1 << 20;
  private static final int MAX_TAG_IDS = 512;

  /** What the child's running callback still has to send, or is waiting for. */
  private enum Owed {
    NOTHING,
    CALLS,
    ANSWER
  }

  private record Entry(UnitProxy proxy, long subscription, long number, Event preview) {}

  private final ChildHandle child;
  private final Thread worker = Thread.currentThread();
  private final Queue<Entry> waiting = new ArrayDeque<>();
  private final List<UnitProxy> members = new ArrayList<>();
  private volatile @Nullable ChildConnection connection;
  private volatile Owed owed = Owed.NOTHING;
  private long weight;

  /**
   * The child may hold one callback's calls back while it runs the next, so each gets the longest
   * time.
   */
  private long allowedNanos;

  /** The ids for the tags that the units make, so that they need not wait for those. */
  private List<Long> tagIds = List.of();

  private int nextTagId;
  private int tagsMade;

  DeliveryBatch(ChildHandle child) {
    this.child = child;
  }

  @Override
  public boolean add(StandInBatch.Handler handler, Event preview) {
    if (!(handler instanceof UnitProxy.Handler own)
        || !own.proxy().canJoin(child)
        || waiting.size() == MAX_DELIVERIES
        || weight > MAX_WEIGHT) {
      return false;
    }
    UnitProxy proxy = own.proxy();
    try {
      ChildConnection open = connection != null ? connection : begin(proxy);
      if (proxy.join(this)) {
        members.add(proxy);
        allowedNanos = Math.max(allowedNanos, proxy.allowedNanos);
      }
      List<@Nullable Object> values = new ArrayList<>();
      values.add(own.subscription());
      long number = EventViewWriter.write(preview, own.onlyReads(), proxy.references, values);
      waiting.add(new Entry(proxy, own.subscription(), number, preview));
      weight += open.channel.send(MessageKind.QUEUED, proxy.number(), values, proxy.references);
      return true;
    } catch (IOException e) {
      fail(e);
      return false;
    }
  }

  private ChildConnection begin(UnitProxy first) throws IOException {
    child.sweepIfDue();
    ChildConnection open = child.borrow();
    connection = open;
    open.allow(first.allowedNanos, () -> false);
    tagIds = Stream.generate(TransferAccess::drawTagId).limit(open.tagIdsWanted).toList();
    open.channel.send(MessageKind.BATCH, 0, tagIds, ValueReferences.NONE);
    return open;
  }

  @Override
  public void send() {
    ChildConnection open = connection;
    try {
      if (open != null) {
        open.channel.send(MessageKind.GO, 0, List.of(), ValueReferences.NONE);
        open.channel.flush();
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  @Override
  public boolean isOpen() {
    return connection != null;
  }

  /**
   * The worker has come to a delivery. Gives the connection that its calls are on, or null if the
   * child is not to run it as part of this batch.
   */
  @Nullable ChildConnection take(UnitProxy proxy, long subscription, Event event)
      throws IOException {
    passEnded();
    ChildConnection open = connection;
    if (open == null) {
      return null;
    }
    Entry next = waiting.remove();
    if (next.proxy != proxy
        || next.subscription != subscription
        || !TransferAccess.showSame(next.preview, event)) {
      throw outOfStep();
    }
    if (next.number != UnitCall.LENT) {
      proxy.references.replace(next.number, event);
    }
    open.allow(allowedNanos, () -> false);
    owed = Owed.CALLS;
    return open;
  }

  private static WireException outOfStep() {
    return new WireException("it went on with a batch that it should have ended");
  }

  /** The child waits for an answer. */
  void asked() {
    owed = Owed.ANSWER;
  }

  /** It has had one. */
  void answered() {
    owed = Owed.CALLS;
  }

  /** Takes the message that ends a callback, which says whether the child goes on. */
  void ended(WireMessage end) {
    owed = Owed.NOTHING;
    if (end.kind() != MessageKind.DONE || end.number() == 0 || waiting.isEmpty()) {
      ChildConnection open = close();
      if (open != null) {
        // Tags come in bursts, so the stock shrinks slowly.
        open.tagIdsWanted =
            Math.min(MAX_TAG_IDS, Math.max(2 * tagsMade, open.tagIdsWanted * 15 / 16));
        child.giveBack(open);
      }
    }
  }

  /** A unit has made a tag, and waited for it. */
  void countTag() {
    tagsMade++;
  }

  /** A unit has made a tag with one of the ids. None is used twice. */
  long tagId(int place) throws WireException {
    if (place < nextTagId || place >= tagIds.size()) {
      throw new WireException("a tag's id is not a new one");
    }
    countTag();
    nextTagId = place + 1;
    return tagIds.get(place);
  }

  /** One of its units has ended. The work of passing over its calls is not to fall on the next. */
  void memberEnded() {
    try {
      passEnded();
    } catch (IOException e) {
      fail(e);
    }
  }

  @Override
  public void finish() {
    memberEnded();
    if (isOpen()) {
      fail(outOfStep());
    }
  }

  /** Reads past the callbacks of units that have ended here, though the child went on with them. */
  private void passEnded() throws IOException {
    if (Thread.currentThread() != worker) {
      takeOver();
    }
    for (ChildConnection open = connection; open != null; open = connection) {
      if (owed == Owed.NOTHING && !waiting.element().proxy.hasEnded()) {
        return;
      } else if (owed == Owed.NOTHING) {
        waiting.remove();
        open.allow(allowedNanos, () -> false);
      } else if (owed == Owed.ANSWER) {
        open.channel.send(MessageKind.UNWIND, 0, List.of(), ValueReferences.NONE);
      }
      owed = Owed.CALLS;
      WireMessage message = open.channel.skip();
      if (message.kind() == MessageKind.ASK) {
        asked();
      } else if (message.kind() != MessageKind.TELL) {
        ended(message);
      }
    }
  }

  /**
   * The worker's thread was given up. Unless the child was waiting, nobody knows how far it has
   * got.
   */
  private void takeOver() throws WireException {
    if (owed != Owed.ANSWER && isOpen()) {
      throw new WireException("one of its units held up the thread that served its calls");
    }
    abandon();
  }

  /** Ends the child, since the two sides no longer agree. */
  private void fail(IOException problem) {
    abandon();
    RuntimeException unused = child.failure(problem);
  }

  /** Hangs up, so that the child runs no more of it. */
  void abandon() {
    ChildConnection open = close();
    if (open != null) {
      open.channel.close();
    }
  }

  private synchronized @Nullable ChildConnection close() {
    ChildConnection open = connection;
    connection = null;
    waiting.forEach(entry -> entry.proxy.references.remove(entry.number));
    waiting.clear();
    members.forEach(UnitProxy::leaveBatch);
    members.clear();
    return open;
  }
}
