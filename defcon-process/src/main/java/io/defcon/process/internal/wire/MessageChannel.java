package io.defcon.process.internal.wire;

import io.defcon.LimitExceededException;
import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;
import io.defcon.formats.bytes.ValueDecoder;
import io.defcon.formats.bytes.ValueEncoder;
import io.defcon.formats.bytes.ValueReferences;
import io.defcon.formats.bytes.WireException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Messages over a pipe. For one thread at a time. */
public final class MessageChannel {
  /** Of the format. */
  public static final int VERSION = 2;

  private static final List<MessageKind> KINDS = List.of(MessageKind.values());

  private static final int MAGIC = 0x44464357; // DFCW
  private static final int USUAL_BYTES = 16 << 10;
  private static final int MAX_WAITING = 8 << 10;
  private static final byte[] NO_LENGTH = new byte[Integer.BYTES];

  /**
   * What one message may cost its reader.
   *
   * @param weight its bytes, and a fixed amount for each value
   * @param hashing the values that are visited to hash its keys
   */
  public record Bounds(long weight, long hashing) {
    /** What a child with this heap may send. */
    public static Bounds fromChild(int heapMib) {
      return new Bounds(toChild(heapMib).weight, 1L << 27);
    }

    /** What it may be sent. Its units' own limits bound the hashing. */
    public static Bounds toChild(int heapMib) {
      return new Bounds((long) Math.min(heapMib / 8, 128) << 20, Long.MAX_VALUE);
    }
  }

  /** Says whose references a message uses. */
  public interface Addressee {
    /** Takes the start of the message. */
    ValueReferences of(MessageKind kind, long number) throws WireException;
  }

  /** A {@link ValueDecoder.KeyCheck} that is told the kind of the message. */
  public interface Interest {
    /** Throws to give the message up. The next can still be read. */
    void check(MessageKind kind) throws IOException;
  }

  private final BytePipe pipe;
  private final Bounds bounds;
  private final ByteWriter out = new ByteWriter(USUAL_BYTES);
  private final ValueEncoder encoder;

  /** Its remaining bytes have been read from the pipe, and not yet decoded. */
  private ByteBuffer in = ByteBuffer.allocate(USUAL_BYTES).flip();

  /** The bounds are for what it receives. What it sends has the same limit on weight. */
  public MessageChannel(BytePipe pipe, Bounds bounds) {
    this.pipe = pipe;
    this.bounds = bounds;
    this.encoder = new ValueEncoder(out, bounds.weight, "this child JVM");
  }

  /** Both sides begin with this. */
  public void greet() throws IOException {
    pipe.write(ByteBuffer.allocate(2 * Integer.BYTES).putInt(MAGIC).putInt(VERSION).flip());
    fill(2 * Integer.BYTES);
    if (in.getInt() != MAGIC) {
      throw new WireException("it does not speak DEFCON's wire format");
    }
    int version = in.getInt();
    if (version != VERSION) {
      throw new WireException(
          "it speaks version " + version + " of the wire format, not " + VERSION);
    }
  }

  /**
   * Queues a message of frozen values, and gives its weight.
   *
   * @throws LimitExceededException if it weighs too much; nothing is queued then
   */
  public long send(MessageKind kind, long number, List<?> values, ValueReferences references)
      throws IOException {
    int start = out.size();
    int kept = start;
    long weight;
    try {
      out.raw(NO_LENGTH).octet(KINDS.indexOf(kind)).number(number);
      weight = encoder.write(start, values, references);
      out.view().putInt(start, out.size() - start - Integer.BYTES);
      kept = out.size();
    } finally {
      out.truncate(kept);
    }
    if (out.size() > MAX_WAITING) {
      flush();
    }
    return weight;
  }

  /** Writes what is queued. */
  public void flush() throws IOException {
    if (out.size() > 0) {
      pipe.write(out.view());
      out.reset();
    }
  }

  /** Flushes, and waits for a message. */
  public WireMessage receive(Addressee addressee) throws IOException {
    return receive(addressee, kind -> {});
  }

  /** The same, for a reader that may run out of time. */
  public WireMessage receive(Addressee addressee, Interest interest) throws IOException {
    ByteReader frame = frame();
    int bytes = frame.remaining();
    try {
      MessageKind kind = KINDS.get(frame.octet());
      long number = frame.number();
      ValueDecoder decoder =
          new ValueDecoder(
              frame, addressee.of(kind, number), bounds.weight, () -> interest.check(kind));
      List<@Nullable Object> values = decoder.readAll(bytes, bounds.hashing);
      return new WireMessage(kind, number, decoder.weight(), values.iterator());
    } catch (RuntimeException e) {
      throw WireException.malformed(e);
    }
  }

  /** Flushes, waits for a message, and leaves its values out. */
  public WireMessage skip() throws IOException {
    ByteReader frame = frame();
    int bytes = frame.remaining();
    try {
      return new WireMessage(
          KINDS.get(frame.octet()), frame.number(), bytes, Collections.emptyIterator());
    } catch (RuntimeException e) {
      throw WireException.malformed(e);
    }
  }

  private ByteReader frame() throws IOException {
    flush();
    fill(Integer.BYTES);
    int length = in.getInt();
    if (length < 0 || length > bounds.weight) {
      throw new WireException("a message is too large");
    }
    fill(length);
    ByteReader frame = new ByteReader(in.array()).between(in.position(), in.position() + length);
    in.position(in.position() + length);
    if (in.capacity() > USUAL_BYTES && in.remaining() <= USUAL_BYTES) {
      in = ByteBuffer.allocate(USUAL_BYTES).put(in).flip();
    }
    return frame;
  }

  /** The buffer grows with what has arrived, and not with what was announced. */
  private void fill(int bytes) throws IOException {
    if (in.remaining() >= bytes) {
      return;
    }
    in.compact();
    while (in.position() < bytes) {
      if (!in.hasRemaining()) {
        in = ByteBuffer.allocate((int) Math.min(bytes, 4L * in.capacity())).put(in.flip());
      }
      pipe.read(in);
    }
    in.flip();
  }

  /** Any thread. */
  public void close() {
    pipe.close();
  }
}
