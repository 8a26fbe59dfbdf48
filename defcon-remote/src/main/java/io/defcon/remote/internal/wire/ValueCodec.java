package io.defcon.remote.internal.wire;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Single values, as nodes send them to each other. Each class is for one thread. */
public final class ValueCodec {
  private static final long MAX_WEIGHT = 64 << 20;

  /** In proportion to the bytes, so that many small values cannot each take long. */
  private static final long HASHING_PER_BYTE = 256;

  private ValueCodec() {}

  /** Writes them. */
  public static final class Writer {
    private final Encoder encoder = new Encoder(MAX_WEIGHT);

    /**
     * The bytes of a frozen value, good until the next call.
     *
     * @throws io.defcon.LimitExceededException if it weighs too much
     */
    public ByteBuffer write(Object value, References references) {
      return encoder.alone(value, references);
    }
  }

  /** Reads those of one record, trusting nothing in it. */
  public static final class Reader {
    private final ByteBuffer bytes;
    private final Decoder decoder;
    private final References references;

    /** Takes all the record's contents. */
    public Reader(byte[] contents, References references) {
      this.bytes = ByteBuffer.wrap(contents);
      this.decoder = new Decoder(bytes, new Channel.Bounds(MAX_WEIGHT, 0), kind -> {});
      this.references = references;
    }

    /** The frozen value that is between two places. */
    public Object read(int start, int end) throws IOException {
      bytes.limit(end).position(start);
      return decoder.alone(references, HASHING_PER_BYTE * (end - start));
    }
  }
}
