package io.defcon.process.internal.wire;

import hosts.Quote;
import io.defcon.Tag;
import io.defcon.formats.bytes.ValueReferences;
import io.defcon.internal.childjvm.TransferAccess;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** A pipe that reads given bytes and keeps what is written, with a table of references. */
public final class MemoryPipe implements BytePipe, ValueReferences {
  private final ByteBuffer input;
  private final ByteArrayOutputStream output = new ByteArrayOutputStream();

  public MemoryPipe(byte[] input) {
    this.input = ByteBuffer.wrap(input);
  }

  static MessageChannel channel(BytePipe pipe) {
    return new MessageChannel(pipe, MessageChannel.Bounds.fromChild(32));
  }

  public static byte[] encode(MessageKind kind, long number, List<?> values) throws IOException {
    MemoryPipe pipe = new MemoryPipe(new byte[0]);
    MessageChannel channel = channel(pipe);
    channel.send(kind, number, values, pipe);
    channel.flush();
    return pipe.written();
  }

  public byte[] written() {
    return output.toByteArray();
  }

  /** A few bytes at a time, as a socket may. */
  @Override
  public void read(ByteBuffer into) throws EOFException {
    if (!input.hasRemaining()) {
      throw new EOFException();
    }
    for (int left = 7; left > 0 && input.hasRemaining() && into.hasRemaining(); left--) {
      into.put(input.get());
    }
  }

  @Override
  public void write(ByteBuffer from) {
    while (from.hasRemaining()) {
      output.write(from.get());
    }
  }

  @Override
  public void close() {}

  @Override
  public Map<String, Class<?>> shared() {
    return Map.of(Quote.class.getName(), Quote.class, Quote.Side.class.getName(), Quote.Side.class);
  }

  private static final List<Tag> TAGS =
      LongStream.range(0, 8).mapToObj(number -> TransferAccess.likeness(number, number)).toList();

  /** The tag that has this number, from 0 to 7. */
  public static Tag tag(int number) {
    return TAGS.get(number);
  }

  @Override
  public Tag tag(long number, long shownId) {
    return tag((int) (number & 7));
  }

  @Override
  public long numberOf(Object value) {
    return value instanceof Tag tag ? (Long) TransferAccess.reference(tag) : 2;
  }

  @Override
  public Object unshared(long number, String type) {
    return new hosts.Unshared("foreign");
  }
}
