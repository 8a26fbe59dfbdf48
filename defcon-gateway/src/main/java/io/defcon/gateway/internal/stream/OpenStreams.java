package io.defcon.gateway.internal.stream;

import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.internal.common.GatewayContext;
import io.defcon.gateway.internal.common.GatewayMeters;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.common.Polling;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.internal.transfer.ByteBacklog;
import io.defcon.internal.transfer.EventTransfer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All of a gateway's streams, the memory that they share, and the threads that write to them.
 * Nobody waits for a stream: one that is too far behind is cut off, and its client may resume.
 */
public final class OpenStreams {
  /** How long a client that has been sent all gets to say goodbye. */
  private static final Duration FAREWELL = Duration.ofSeconds(3);

  /**
   * One client's streams, with those that are ending.
   *
   * @param backlog what waits for them, which shows in the client's account
   * @param lost how many matches they have dropped since the gateway began to close
   */
  public record OfClient(
      String name, Set<StreamQueue> streams, ByteBacklog backlog, AtomicLong lost) {}

  final long maxBytesEach;

  /** How much of its matches each client may have kept for resuming. */
  final long keptBytesEach;

  /** What waits for all streams, and what is kept. Both count towards the runtime's total. */
  final ByteBacklog waiting;

  public final ByteBacklog kept;
  final GatewayMeters meters;
  final MatchRenderer renderer;
  private final EventTransfer transfer;
  private final Consumer<String> notices;
  private final Map<String, OfClient> byClient = new ConcurrentHashMap<>();

  /** They never block. The fewer there are, the more each write carries under load. */
  private final ExecutorService writers =
      Executors.newFixedThreadPool(
          Math.max(1, Runtime.getRuntime().availableProcessors() / 2), OpenStreams::daemon);

  private volatile boolean closing;
  private volatile boolean ending;

  /** Takes how many clients may subscribe. */
  public OpenStreams(GatewayContext context, int clients) {
    LimitValues limits = context.limits();
    this.transfer = context.transfer();
    this.meters = context.meters();
    this.notices = context.notices();
    this.renderer = new MatchRenderer(limits, notices);
    long total = limits.of(GatewayLimit.TOTAL_BACKLOG_BYTES);
    this.maxBytesEach = limits.of(GatewayLimit.BACKLOG_BYTES);
    // What is sent again must leave a stream room. The rounding hides how many clients there are.
    this.keptBytesEach =
        Math.min(
            Math.min(limits.of(GatewayLimit.RESUME_BYTES), maxBytesEach / 2),
            Long.highestOneBit(total / 4 / Math.max(1, clients)));
    this.waiting = transfer.byteBacklog(total);
    this.kept = transfer.byteBacklog(total);
    meters.gauge("streams", () -> all().count());
    meters.gauge("backlog.bytes", waiting::bytes);
    meters.gauge("resume.bytes", kept::bytes);
  }

  public static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "defcon-gateway-streams");
    thread.setDaemon(true);
    return thread;
  }

  public OfClient of(String client) {
    return byClient.computeIfAbsent(
        client,
        name ->
            new OfClient(
                name,
                ConcurrentHashMap.newKeySet(),
                ByteBacklog.part(Long.MAX_VALUE),
                new AtomicLong()));
  }

  private Stream<StreamQueue> all() {
    return byClient.values().stream().flatMap(client -> client.streams.stream());
  }

  public StreamQueue open(
      String client, StreamIds ids, Instant until, Consumer<StreamQueue> detach) {
    StreamQueue queue = new StreamQueue(this, of(client), ids, until, detach);
    queue.client.streams.add(queue);
    if (ending) {
      queue.end(CloseReason.SHUTDOWN);
    }
    return queue;
  }

  /** Queues a message, and cuts off whoever is too far behind. */
  public void offer(StreamQueue queue, StreamMessage message) {
    if (!queue.offer(message)) {
      cutOff(queue, GatewayLimit.BACKLOG_BYTES);
    }
    if (waiting.isFull() && excessOf(queue.client) > 0) {
      makeRoom();
    }
  }

  /** A client is sure of as much as may be kept for it, however full others make the runtime. */
  private long excessOf(OfClient client) {
    return client.backlog.bytes() - keptBytesEach;
  }

  /** One worker at a time, or two would each end a stream for the same excess. */
  private synchronized void makeRoom() {
    while (waiting.isFull()) {
      // By client first, or one with many stalled streams could have another's burst blamed.
      OfClient most = largest(byClient.values(), this::excessOf);
      StreamQueue slowest = most == null ? null : largest(most.streams, StreamQueue::bytes);
      if (slowest == null) {
        return;
      } else if (!slowest.isCutOff()) {
        cutOff(slowest, GatewayLimit.TOTAL_BACKLOG_BYTES);
      } else if (waiting.isFull()) { // Its queue may have gone just now.
        slowest.abort(); // Only that frees what is half written.
      }
    }
  }

  /** Null if none has a size over 0. */
  private static <T> @Nullable T largest(Collection<T> all, ToLongFunction<T> size) {
    return all.stream()
        .filter(one -> size.applyAsLong(one) > 0)
        .max(Comparator.comparingLong(size))
        .orElse(null);
  }

  private void cutOff(StreamQueue queue, GatewayLimit limit) {
    meters.cutOff.increment();
    queue.end(CloseReason.TOO_SLOW);
    String notice =
        "a stream of '"
            + queue.client.name
            + "' was cut off at "
            + LimitValues.spelling(limit)
            + ", with "
            + queue.unsent()
            + " matches unsent";
    run(() -> notices.accept(notice));
  }

  /** Until the gateway closes, a client can come back for these or be told of them. */
  void dropped(OfClient client, long matches) {
    if (closing) {
      client.lost.addAndGet(matches);
    }
  }

  void run(Runnable work) {
    try {
      writers.execute(work);
    } catch (RejectedExecutionException e) {
      // The gateway has closed, and every stream with it.
    }
  }

  public void sweep(Instant now) {
    all().forEach(queue -> queue.sweep(now));
  }

  /** From now on no stream can be resumed, so what one drops is lost. */
  public void beginClosing() {
    closing = true;
  }

  /**
   * Sends each stream what it has and the reason, until none has taken anything for that long.
   *
   * @param isWhole whether the runtime has delivered all that it had
   */
  public void close(Duration patience, boolean isWhole) {
    ending = true;
    if (!isWhole) {
      SharedPayload gap =
          SharedPayload.of(
              "gap",
              GatewayJson.object(
                  "detail",
                  "The runtime had not finished when the gateway closed, so you may miss matches of events that it had accepted. Tell its operator."));
      all().forEach(queue -> offer(queue, StreamMessage.at(StreamMessage.NOWHERE, gap)));
    }
    all().forEach(queue -> queue.end(CloseReason.SHUTDOWN));
    Polling.until(
        () -> all().allMatch(queue -> queue.isCutOff() || queue.bytes() == 0),
        meters.sent::sum,
        patience);
    all().forEach(StreamQueue::dropWaiting);
    Polling.until(() -> all().findAny().isEmpty(), Collections.min(List.of(patience, FAREWELL)));
    all().forEach(StreamQueue::abort);
    writers.shutdown();
    reportLost();
  }

  private void reportLost() {
    long total = 0;
    for (OfClient client : byClient.values()) {
      long lost = client.lost.get();
      total += lost;
      if (lost > 0) {
        notices.accept(
            lost
                + " matches were not sent to '"
                + client.name
                + "', which had stopped reading when the gateway closed");
      }
    }
    if (total > 0) {
      transfer.reportUndelivered(total);
    }
  }
}
