package io.defcon.gateway;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All of a gateway's streams, the memory that they share, and the threads that write to them. */
final class Outboxes {
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  final long maxBytesEach;
  final Meters meters;
  private final long maxBytes;
  private final Consumer<String> notices;
  private final Map<String, Set<Outbox>> byClient = new ConcurrentHashMap<>();
  private final Map<String, Backlog> backlogs = new ConcurrentHashMap<>();
  private final AtomicLong bytes = new AtomicLong();

  /** They never block. The fewer there are, the more each write carries under load. */
  private final ExecutorService writers =
      Executors.newFixedThreadPool(
          Math.max(1, Runtime.getRuntime().availableProcessors() / 2), Outboxes::daemon);

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Outboxes::daemon);

  private volatile boolean closing;

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
  Outboxes(Caps caps, Meters meters, Consumer<String> notices) {
    this.maxBytesEach = caps.of(GatewayLimit.BACKLOG_BYTES);
    this.maxBytes = caps.of(GatewayLimit.TOTAL_BACKLOG_BYTES);
    this.meters = meters;
    this.notices = notices;
    meters.gauge("streams", () -> all().count());
    meters.gauge("backlog.bytes", bytes::get);
    long period = HEARTBEAT.toMillis();
    timer.scheduleWithFixedDelay(() -> sweep(Instant.now()), period, period, TimeUnit.MILLISECONDS);
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "defcon-gateway-streams");
    thread.setDaemon(true);
    return thread;
  }

  /** A client's streams, with those that are ending. */
  Set<Outbox> of(String client) {
    return byClient.computeIfAbsent(client, any -> ConcurrentHashMap.newKeySet());
  }

  Backlog backlogOf(String client) {
    return backlogs.computeIfAbsent(client, any -> new Backlog());
  }

  private Stream<Outbox> all() {
    return byClient.values().stream().flatMap(Set::stream);
  }

  Outbox open(String client, Instant until, Consumer<Outbox> detach) {
    Outbox outbox = new Outbox(this, client, until, detach);
    of(client).add(outbox);
    if (closing) {
      outbox.end(Ending.SHUTDOWN);
    }
    return outbox;
  }

  /** Queues a message, and cuts off whoever is too far behind. */
  void offer(Outbox outbox, Message message) {
    if (!outbox.offer(message)) {
      cutOff(outbox, GatewayLimit.BACKLOG_BYTES);
    }
    if (bytes.get() > maxBytes) {
      makeRoom();
    }
  }

  /** One worker at a time, or two would each end a stream for the same excess. */
  private synchronized void makeRoom() {
    while (bytes.get() > maxBytes) {
      // By client first, or one with many stalled streams could have another's burst blamed.
      String most = largest(backlogs.keySet(), client -> backlogOf(client).bytes());
      Outbox slowest = most == null ? null : largest(of(most), Outbox::bytes);
      if (slowest == null) {
        return;
      } else if (!slowest.isCutOff()) {
        cutOff(slowest, GatewayLimit.TOTAL_BACKLOG_BYTES);
      } else if (bytes.get() > maxBytes) { // Its queue may have gone just now.
        slowest.abort(); // Only that frees what is half written.
      }
    }
  }

  /** Null if all are of size 0. */
  private static <T> @Nullable T largest(Collection<T> all, ToLongFunction<T> size) {
    T largest = null;
    long most = 0;
    for (T one : all) {
      long own = size.applyAsLong(one);
      if (own > most) {
        most = own;
        largest = one;
      }
    }
    return largest;
  }

  private void cutOff(Outbox outbox, GatewayLimit limit) {
    meters.cutOff.increment();
    outbox.end(Ending.TOO_SLOW);
    run(
        () ->
            notices.accept(
                "a stream of '" + outbox.client + "' was cut off at " + limit.spelling()));
  }

  void hold(Message message) {
    boolean first = message.payload().holders.getAndIncrement() == 0;
    bytes.addAndGet(first ? message.weight() : Message.OVERHEAD_BYTES);
  }

  void release(Message message) {
    boolean last = message.payload().holders.decrementAndGet() == 0;
    bytes.addAndGet(last ? -message.weight() : -Message.OVERHEAD_BYTES);
  }

  void forget(Outbox outbox) {
    of(outbox.client).remove(outbox);
  }

  void run(Runnable work) {
    try {
      writers.execute(work);
    } catch (RejectedExecutionException e) {
      // The gateway has closed, and every stream with it.
    }
  }

  void sweep(Instant now) {
    all().forEach(outbox -> outbox.sweep(now));
  }

  /** Gives the streams this long to send what they have, and the reason. */
  void close(Duration patience) {
    closing = true;
    timer.shutdownNow();
    all().forEach(outbox -> outbox.end(Ending.SHUTDOWN));
    Waiting.until(() -> all().findAny().isEmpty(), patience);
    all().forEach(Outbox::abort);
    writers.shutdown();
  }
}
