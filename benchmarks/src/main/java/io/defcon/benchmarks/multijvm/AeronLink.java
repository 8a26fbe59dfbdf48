package io.defcon.benchmarks.multijvm;

import io.aeron.Aeron;
import io.aeron.Publication;
import io.aeron.driver.MediaDriver;
import io.aeron.driver.ThreadingMode;
import io.aeron.logbuffer.FragmentHandler;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.agrona.concurrent.UnsafeBuffer;

/** Aeron IPC, over shared memory. Both ends poll, and yield when there is nothing to do. */
@SuppressWarnings("ThreadPriorityCheck") // There are more JVMs than cores.
final class AeronLink implements TraderLink {
  private static final String CHANNEL = "aeron:ipc?term-length=1m";
  private static final int ORDERS = 1;
  private static final int FIRST_TICKS = 2;
  private static final int HELLO = -1;
  private static final int BATCH = 256;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final MediaDriver driver =
      MediaDriver.launchEmbedded(
          new MediaDriver.Context()
              .threadingMode(ThreadingMode.SHARED)
              .sharedIdleStrategy(new org.agrona.concurrent.SleepingIdleStrategy(100_000))
              .clientLivenessTimeoutNs(PATIENCE.toNanos())
              .publicationUnblockTimeoutNs(2 * PATIENCE.toNanos())
              .dirDeleteOnShutdown(true));
  private final Aeron aeron = connectTo(driver.aeronDirectoryName());
  private final io.aeron.Subscription orders = aeron.addSubscription(CHANNEL, ORDERS);
  private final Map<Integer, Publication> byChannel = new HashMap<>();
  private final UnsafeBuffer tick = new UnsafeBuffer(new byte[BYTES]);

  private static Aeron connectTo(String folder) {
    return Aeron.connect(
        new Aeron.Context().aeronDirectoryName(folder).driverTimeoutMs(PATIENCE.toMillis()));
  }

  @Override
  public String address() {
    return driver.aeronDirectoryName();
  }

  @Override
  public void connect(List<Integer> channels) {
    channels.forEach(
        channel ->
            byChannel.computeIfAbsent(
                channel, key -> aeron.addExclusivePublication(CHANNEL, FIRST_TICKS + key)));
    Instant deadline = Instant.now().plus(PATIENCE);
    for (int greeted = 0;
        greeted < channels.size();
        greeted += orders.poll(handler((subject, signals, price) -> {}), BATCH)) {
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("A trader's JVM did not connect.");
      }
      LockSupport.parkNanos(1_000_000);
    }
  }

  @Override
  public void sendTick(int channel, int symbol, double price) throws IOException {
    Publication traders = byChannel.get(channel);
    if (traders != null) {
      offer(traders, tick, symbol, 0, price);
    }
  }

  @Override
  public void pollOrders(Sink sink) {
    if (orders.poll(handler(sink), BATCH) == 0) {
      Thread.yield();
    }
  }

  @Override
  public void close() {
    aeron.close();
    driver.close();
  }

  /** A trader's end. It runs until its JVM ends. */
  static void serve(String address, int channel, UnaryOperator<Sink> desk) throws IOException {
    try (Aeron aeron = connectTo(address)) {
      io.aeron.Subscription ticks = aeron.addSubscription(CHANNEL, FIRST_TICKS + channel);
      Publication orders = aeron.addPublication(CHANNEL, ORDERS);
      while (!ticks.isConnected() || !orders.isConnected()) {
        LockSupport.parkNanos(1_000_000);
      }
      UnsafeBuffer order = new UnsafeBuffer(new byte[BYTES]);
      offer(orders, order, HELLO, 0, 0);
      FragmentHandler handler =
          handler(
              desk.apply(
                  (subject, signals, price) -> offer(orders, order, subject, signals, price)));
      // Those that yielded at once would starve the JVMs that are still starting.
      while (ticks.poll(handler, BATCH) == 0 && ticks.isConnected()) {
        LockSupport.parkNanos(10_000_000);
      }
      while (ticks.isConnected()) {
        if (ticks.poll(handler, BATCH) == 0) {
          Thread.yield();
        }
      }
    }
  }

  private static void offer(
      Publication to, UnsafeBuffer buffer, int subject, int signals, double price)
      throws IOException {
    buffer.putInt(0, subject);
    buffer.putInt(Integer.BYTES, signals);
    buffer.putDouble(Long.BYTES, price);
    for (long result = to.offer(buffer); result < 0; result = to.offer(buffer)) {
      if (result == Publication.CLOSED || result == Publication.NOT_CONNECTED) {
        throw new EOFException("The other end has gone.");
      }
      Thread.yield();
    }
  }

  private static FragmentHandler handler(Sink sink) {
    return (buffer, offset, length, header) -> {
      try {
        sink.accept(
            buffer.getInt(offset),
            buffer.getInt(offset + Integer.BYTES),
            buffer.getDouble(offset + Long.BYTES));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    };
  }
}
