package io.defcon.node.internal.importing;

import io.defcon.node.internal.context.NodeContext;
import io.defcon.node.internal.context.NodeThread;
import io.defcon.node.internal.invocation.Invocations;
import io.defcon.node.internal.kafka.Transport;
import io.defcon.node.internal.state.ReadPosition;
import io.defcon.node.internal.state.StateFolder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The thread that reads this node's topics, and tries again what it has set aside. */
public final class Importer {
  private static final Duration PATIENCE = Duration.ofMillis(100);
  private static final long FORMER_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

  // A clock or a heap can come right with no sign, so there are tries ever further apart.
  private static final long FIRST_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long LONGEST_WAIT_NANOS = TimeUnit.MINUTES.toNanos(10);

  /** Trying again takes no more than about one part in this many of the thread's time. */
  private static final int REST_FACTOR = 10;

  /**
   * What the host chose.
   *
   * @param behind true while records are to stay in Kafka
   * @param grace how long past its lifetime a record is still delivered
   * @param asideBytes how much of each peer's may be set aside
   */
  public record Settings(BooleanSupplier behind, Duration grace, long asideBytes) {}

  private final NodeContext node;
  private final BooleanSupplier behind;
  private final NodeThread thread;
  private final RecordDeliverer deliverer;
  private final SetAsideQuota aside;
  private final RecordIntake intake;

  /** Oldest first. Peers may still write to the former ones. */
  private final List<TopicFeed> feeds = new ArrayList<>();

  private volatile ReadPosition position;
  private volatile long setAside;
  private boolean begun;
  private long formerReadAt = System.nanoTime() - FORMER_PERIOD_NANOS;
  private long triedAt;
  private long restNanos;
  private long waitNanos = FIRST_WAIT_NANOS;
  private long triedTrust;

  /** Takes a reader for each of the position's cursors. */
  public Importer(
      Settings settings,
      NodeContext node,
      List<Transport.Reader> readers,
      StateFolder folder,
      Invocations invocations) {
    this.node = node;
    this.thread = new NodeThread("import", node.incidents(), this::turn);
    this.behind = settings.behind;
    this.position = folder.position;
    this.deliverer = new RecordDeliverer(node, invocations, thread, settings.grace);
    this.aside = new SetAsideQuota(folder.aside, node.peers(), settings.asideBytes);
    this.intake = new RecordIntake(node, deliverer, aside, position.delivered(), this::awaitRoom);
    for (ReadPosition.Cursor cursor : position.cursors()) {
      feeds.add(new TopicFeed(readers.get(feeds.size()), cursor, intake, feeds));
    }
    publish();
  }

  public void start() {
    feeds.forEach(TopicFeed::resume);
    thread.start();
  }

  /** Any thread. All before it has been given to the runtime, or set aside. */
  public ReadPosition position() {
    return position;
  }

  /** Any thread. The states that have been given to the runtime. */
  public long imported() {
    return deliverer.merger.imported();
  }

  /** Any thread. The records that are kept for later, here or in Kafka. */
  public long setAside() {
    return setAside;
  }

  public void close() {
    thread.stop(any -> feeds.forEach(feed -> feed.reader.wake()));
    feeds.forEach(feed -> feed.reader.close());
  }

  private void turn() {
    if (node.transfer().isClosing()) {
      LockSupport.parkNanos(PATIENCE.toNanos());
      return;
    }
    retry();
    publish();
    TopicFeed present = feeds.get(feeds.size() - 1);
    if (feeds.size() > 1 && System.nanoTime() - formerReadAt >= FORMER_PERIOD_NANOS) {
      present.readEarlier();
      formerReadAt = System.nanoTime();
    }
    present.poll();
    publish();
  }

  private void retry() {
    long start = System.nanoTime();
    long trust = node.trust().additions();
    if (!begun) {
      begun = true;
      intake.takeNewerAgain();
    } else if (setAside == 0) {
      triedAt = start;
      waitNanos = FIRST_WAIT_NANOS;
      return;
    } else if (!intake.retrier.isBarLifted()
        && start - triedAt < (trust == triedTrust ? Math.max(waitNanos, restNanos) : restNanos)) {
      return;
    }
    triedTrust = trust;
    intake.retrier.retryAll();
    if (intake.beginRereading()) {
      feeds.forEach(TopicFeed::resume);
    }
    triedAt = System.nanoTime();
    restNanos = Math.min(LONGEST_WAIT_NANOS, REST_FACTOR * (triedAt - start));
    waitNanos = Math.min(LONGEST_WAIT_NANOS, 2 * waitNanos);
  }

  private void publish() {
    List<ReadPosition.Cursor> cursors = new ArrayList<>(feeds.size());
    long left = 0;
    for (TopicFeed feed : feeds) {
      cursors.add(feed.cursor());
      left += feed.left();
    }
    position = new ReadPosition(cursors, intake.replays.delivered(), aside.files.index());
    setAside = aside.count() + left;
  }

  /** Waits as a port does, so a busy node leaves its input in Kafka. False if it is closing. */
  private boolean awaitRoom() {
    while (!node.transfer().awaitRoom(() -> !behind.getAsBoolean(), PATIENCE)) {
      if (thread.isStopping() || node.transfer().isClosing()) {
        return false;
      }
    }
    return !thread.isStopping();
  }
}
