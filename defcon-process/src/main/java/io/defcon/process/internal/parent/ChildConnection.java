package io.defcon.process.internal.parent;

import io.defcon.process.internal.wire.BytePipe;
import io.defcon.process.internal.wire.MessageChannel;
import io.defcon.process.internal.wire.SocketPipe;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;

/** A connection to a child, lent to one thread at a time, with a limit on how long that waits. */
final class ChildConnection implements SocketPipe.Patience {
  /** Short enough to notice an overrun before the watchdog gives the thread up. */
  private static final long SLEEP_MILLIS = 40;

  /** The child has not answered in time. */
  static final class NoAnswerException extends IOException {
    private static final long serialVersionUID = 1L;
  }

  /** The borrower no longer wants the answer. */
  static final class UnwantedException extends IOException {
    private static final long serialVersionUID = 1L;
  }

  /** Makes the pipe, which tells the connection of its waits. */
  interface PipeFactory {
    BytePipe open(SocketPipe.Patience patience) throws IOException;
  }

  final MessageChannel channel;

  /** How many ids to send with the next batch. */
  int tagIdsWanted;

  private boolean greeted;
  private long nanosLeft;
  private BooleanSupplier unwanted = () -> false;

  ChildConnection(PipeFactory pipes, int heapMib) throws IOException {
    channel = new MessageChannel(pipes.open(this), MessageChannel.Bounds.fromChild(heapMib));
  }

  /** Never blocks, so an interrupt does not close the socket. */
  static ChildConnection connect(Path socket, int heapMib) throws IOException {
    SocketChannel unix = SocketChannel.open(StandardProtocolFamily.UNIX);
    try {
      unix.configureBlocking(false);
      if (!unix.connect(UnixDomainSocketAddress.of(socket)) && !unix.finishConnect()) {
        throw new IOException("it accepts no connection");
      }
      return new ChildConnection(patience -> new SocketPipe(unix, SLEEP_MILLIS, patience), heapMib);
    } catch (IOException e) {
      unix.close();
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
      throw new UnwantedException();
    } else if (nanosLeft < 0) {
      throw new NoAnswerException();
    }
  }
}
