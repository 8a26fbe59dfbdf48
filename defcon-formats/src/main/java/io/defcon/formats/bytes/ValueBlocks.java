package io.defcon.formats.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Single values with their lengths, so that one which cannot be read costs no other. Each class is
 * for one thread.
 */
public final class ValueBlocks {
  private static final long MAX_WEIGHT = 64 << 20;

  /** In proportion to the bytes, so that many small values cannot each take long. */
  private static final long HASHING_PER_BYTE = 256;

  /** Such a text's length takes one byte. These and doubles are common enough for a short cut. */
  private static final int SHORT_TEXT = 64;

  private ValueBlocks() {}

  /** Writes them. */
  public static final class Writer {
    private final ValueEncoder encoder =
        new ValueEncoder(new ByteWriter(16 << 10), MAX_WEIGHT, "a block");

    /**
     * Appends a frozen value as a block. False if that would take more than {@code room} bytes.
     *
     * @throws io.defcon.LimitExceededException if it weighs too much
     */
    public boolean write(Object value, ValueReferences references, ByteWriter out, int room) {
      if (value instanceof Double real) {
        out.count(1 + Double.BYTES).count(ValueForm.DOUBLE.code());
        out.fixed(Double.doubleToRawLongBits(real));
        return true;
      } else if (value instanceof String text && text.length() < SHORT_TEXT) {
        int start = out.size();
        out.count(2 + text.length()).count(ValueForm.LATIN_1.code()).count(2 * text.length());
        if (out.latin1(text)) {
          return true;
        }
        out.truncate(start);
      }
      ByteBuffer bytes = encoder.alone(value, references);
      if (bytes.remaining() > room) {
        return false;
      }
      out.count(bytes.remaining()).raw(bytes);
      return true;
    }
  }

  /** Reads them, trusting nothing. */
  public static final class Reader {
    private final ByteReader in;
    private final ByteReader block;
    private final ValueDecoder decoder;

    /** For the blocks that are among the fields of {@code in}. */
    public Reader(ByteReader in, ValueReferences references) {
      this.in = in;
      this.block = new ByteReader(in.array());
      this.decoder = new ValueDecoder(block, references, MAX_WEIGHT, () -> {});
    }

    /**
     * The frozen value in the next block, which is passed even if that cannot be made.
     *
     * @throws IllegalArgumentException if the block is cut short
     */
    public Object read() throws IOException {
      int start = in.skipBlock();
      int end = in.position();
      int length = end - start - 2;
      byte[] bytes = in.array();
      if (length >= 0
          && length < SHORT_TEXT
          && bytes[start] == ValueForm.LATIN_1.code()
          && bytes[start + 1] == 2 * length) {
        return new String(bytes, start + 2, length, ISO_8859_1);
      }
      block.between(start, end);
      return decoder.alone(HASHING_PER_BYTE * (end - start));
    }
  }
}
