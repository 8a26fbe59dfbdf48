package io.defcon.cli.run.ports;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.ReadableByteChannel;

/**
 * The bytes of an input. Another thread can end a read that waits, and then it has taken nothing.
 */
final class InterruptibleInput extends InputStream {
  /** What has been taken from a pipe must be delivered, so it takes little at a time. */
  private static final int MAX_READ = 8_192;

  private final ReadableByteChannel channel;
  private volatile boolean waiting;

  InterruptibleInput(InputStream in) {
    this.channel = Channels.newChannel(in);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 1 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int at, int most) throws IOException {
    waiting = true;
    try {
      return channel.read(ByteBuffer.wrap(into, at, Math.min(most, MAX_READ)));
    } finally {
      waiting = false;
    }
  }

  /** Any thread. Whether a read is under way. */
  boolean isWaiting() {
    return waiting;
  }

  /** Any thread. A read that waits throws {@link ClosedChannelException}. */
  @Override
  public void close() throws IOException {
    channel.close();
  }
}
