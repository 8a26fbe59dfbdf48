package io.defcon.process.internal.parent;

import io.defcon.process.internal.wire.Channel;
import io.defcon.process.internal.wire.Pipe;
import io.defcon.process.internal.wire.SocketPipe;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/** A connection to a child, lent to one thread at a time, with a limit on how long that waits. */
final class Line implements SocketPipe.Patience {
  /** Short enough to notice an overrun before the watchdog gives the thread up. */
  private static final long SLEEP_MILLIS = 40;

  /** The child has not answered in time. */
  static final class Silence extends IOException {
    private static final long serialVersionUID = 1L;
  }

  /** The borrower no longer wants the answer. */
  static final class Unwanted extends IOException {
    private static final long serialVersionUID = 1L;
  }

  /** Makes the pipe, which tells the line of its waits. */
  interface Opener {
    Pipe open(SocketPipe.Patience patience) throws IOException;
  }

  final Channel channel;

  /** How many ids to send with the next batch. */
  int tagIdsWanted;

  private boolean greeted;
  private long nanosLeft;
  private BooleanSupplier unwanted = () -> false;

  Line(Opener opener, int heapMib) throws IOException {
    channel = new Channel(opener.open(this), Channel.Bounds.fromChild(heapMib));
  }

  /** Never blocks, so an interrupt does not close the socket. */
  static Line connect(Path socket, int heapMib) throws IOException {
    SocketChannel connection = SocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      connection.configureBlocking(false);
      if (!connection.connect(UnixDomainSocketAddress.of(socket)) && !connection.finishConnect()) {
        throw new IOException("it accepts no connection");
      }
      return new Line(patience -> new SocketPipe(connection, SLEEP_MILLIS, patience), heapMib);
    } catch (IOException e) {
      connection.close();
      throw e;
    }
  }

  /** Starts the time afresh. */
  void allow(long nanos, BooleanSupplier givesUp) throws IOException {
    nanosLeft = nanos;
    unwanted = givesUp;
    if (!greeted) {
      greeted = true;
      channel.greet();
    }
  }

  /** Lets go of the borrower. */
  void idle() {
    unwanted = () -> false;
  }

  @Override
  public void waited(long nanos) throws IOException {
    nanosLeft -= nanos;
    if (unwanted.getAsBoolean()) {
      throw new Unwanted();
    } else if (nanosLeft < 0) {
      throw new Silence();
    }
  }
}
