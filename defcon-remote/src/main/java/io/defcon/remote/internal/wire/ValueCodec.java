package io.defcon.remote.internal.wire;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Single values, as nodes send them to each other. For one thread. */
public final class ValueCodec {
  private static final long MAX_WEIGHT = 64 << 20;

  /** In proportion to the bytes, so that many small values cannot each take long. */
  private static final long HASHING_PER_BYTE = 256;

  private final Encoder encoder = new Encoder(MAX_WEIGHT);

  /**
   * The bytes of a frozen value, good until the next call.
   *
   * @throws io.defcon.LimitExceededException if it weighs too much
   */
  public ByteBuffer write(Object value, References references) {
    return encoder.alone(value, references);
  }

  /** The frozen value that the bytes hold. Nothing in them is trusted. */
  public static Object read(ByteBuffer bytes, References references) throws IOException {
    Channel.Bounds bounds = new Channel.Bounds(MAX_WEIGHT, HASHING_PER_BYTE * bytes.remaining());
    return new Decoder(bytes, bounds, kind -> {}).alone(references);
  }
}
