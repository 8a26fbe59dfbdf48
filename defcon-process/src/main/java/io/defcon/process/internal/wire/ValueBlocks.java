package io.defcon.process.internal.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.defcon.formats.bytes.ByteWriter;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Single values, as nodes send them to each other. Each class is for one thread. */
public final class ValueBlocks {
  private static final long MAX_WEIGHT = 64 << 20;

  /** In proportion to the bytes, so that many small values cannot each take long. */
  private static final long HASHING_PER_BYTE = 256;

  /** Such a text's length takes one byte. These and doubles are common enough for a short cut. */
  private static final int SHORT_TEXT = 64;

  private ValueBlocks() {}

  /** Writes them. */
  public static final class Writer {
    private final ValueEncoder encoder = new ValueEncoder(MAX_WEIGHT);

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

  /** Reads those of one record, trusting nothing in it. */
  public static final class Reader {
    private final byte[] contents;
    private final ByteBuffer bytes;
    private final ValueDecoder decoder;
    private final ValueReferences references;

    /** Takes all the record's contents. */
    public Reader(byte[] contents, ValueReferences references) {
      this.contents = contents;
      this.bytes = ByteBuffer.wrap(contents);
      this.decoder = new ValueDecoder(bytes, new MessageChannel.Bounds(MAX_WEIGHT, 0), kind -> {});
      this.references = references;
    }

    /** The frozen value that is between two places. */
    public Object read(int start, int end) throws IOException {
      int length = end - start - 2;
      if (length >= 0
          && length < SHORT_TEXT
          && contents[start] == ValueForm.LATIN_1.code()
          && contents[start + 1] == 2 * length) {
        return new String(contents, start + 2, length, ISO_8859_1);
      }
      bytes.limit(end).position(start);
      return decoder.alone(references, HASHING_PER_BYTE * (end - start));
    }
  }
}
