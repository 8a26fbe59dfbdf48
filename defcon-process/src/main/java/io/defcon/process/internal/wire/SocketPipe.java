package io.defcon.process.internal.wire;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.TimeUnit;

/** A socket that an interrupt does not close, and that can be waited on for a limited time. */
public final class SocketPipe implements BytePipe {
  /** The JDK copies through a native buffer of the size asked for, and keeps it. */
  private static final int MAX_TRANSFER = 64 << 10;

  /** An answer mostly comes sooner than a sleeping thread could be woken. */
  private static final long POLL_NANOS = 50_000;

  /** Told of each wait, and throws to give up. */
  public interface Patience {
    /** Takes the length of the wait. */
    void waited(long nanos) throws IOException;
  }

  private final SocketChannel socket;
  private final Selector selector;
  private final SelectionKey key;
  private final long sleepMillis;
  private final Patience patience;

  /** Takes over a connected socket. It sleeps this long at a time, or for ever if that is 0. */
  public SocketPipe(SocketChannel socket, long sleepMillis, Patience patience) throws IOException {
    this.socket = socket;
    this.sleepMillis = sleepMillis;
    this.patience = patience;
    try {
      this.selector = Selector.open();
      this.key = socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  @Override
  @SuppressWarnings(
      "ThreadPriorityCheck") // On one core, spinning would keep the other side from answering.
  public void read(ByteBuffer into) throws IOException {
    int limit = into.limit();
    into.limit(Math.min(limit, into.position() + MAX_TRANSFER));
    long since = System.nanoTime();
    int count;
    while ((count = socket.read(into)) == 0) {
      if (System.nanoTime() - since < POLL_NANOS) {
        Thread.yield();
      } else {
        await(SelectionKey.OP_READ);
      }
    }
    into.limit(limit);
    if (count < 0) {
      throw new EOFException("the connection was closed");
    }
  }

  @Override
  public void write(ByteBuffer from) throws IOException {
    int limit = from.limit();
    while (from.position() < limit) {
      if (socket.write(from.limit(Math.min(limit, from.position() + MAX_TRANSFER))) == 0) {
        await(SelectionKey.OP_WRITE);
      }
    }
  }

  private void await(int operation) throws IOException {
    long since = System.nanoTime();
    boolean interrupted = Thread.interrupted();
    try {
      key.interestOps(operation);
      selector.select(ready -> {}, sleepMillis);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
    // A far longer sleep means that this JVM stood still, which is no fault of the other's.
    patience.waited(
        Math.min(System.nanoTime() - since, 2 * TimeUnit.MILLISECONDS.toNanos(sleepMillis)));
  }

  @Override
  public void close() {
    try (selector) {
      socket.close();
    } catch (IOException e) {
      // It is of no more use either way.
    }
  }
}
