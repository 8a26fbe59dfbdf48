package io.defcon.benchmarks.kafka;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A sender and a receiver. Every field of every order is checked, and so is their order. */
public abstract class OrderTransport implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 120;

  private final Semaphore arrived = new Semaphore(0);
  private volatile long sent;
  private long received;
  private volatile boolean wrong;

  OrderTransport() {}

  /** Sends that many, and waits until the last has been read. */
  public final void carry(int orders) throws InterruptedException {
    long first = sent;
    sent = first + orders;
    send(first, sent);
    if (!arrived.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS) || wrong) {
      throw new IllegalStateException("The run is void: orders were lost, changed or reordered.");
    }
  }

  /** The orders with these numbers, the last left out. */
  abstract void send(long from, long to);

  /** On the receiver's one thread. */
  final void receive(SampleOrder order) {
    if (!order.equals(SampleOrder.of(received))) {
      wrong = true;
    }
    if (++received == sent) {
      arrived.release();
    }
  }

  @Override
  public abstract void close();
}
