package io.defcon.formats.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes the fields that {@link ByteReader} reads. */
public final class ByteWriter {
  private byte[] bytes = new byte[256];
  private int size;

  /** A number from 0, seven bits to a byte, lowest first. */
  public ByteWriter count(int count) {
    room(5);
    int left = count;
    for (; left >>> 7 != 0; left >>>= 7) {
      bytes[size++] = (byte) (left | 0x80);
    }
    bytes[size++] = (byte) left;
    return this;
  }

  /** Eight bytes, highest first. */
  public ByteWriter fixed(long value) {
    room(Long.BYTES);
    for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      bytes[size++] = (byte) (value >>> shift);
    }
    return this;
  }

  /** Bytes whose number the reader knows. */
  public ByteWriter raw(byte[] more) {
    return raw(ByteBuffer.wrap(more));
  }

  /** The same for those that remain in a buffer. */
  public ByteWriter raw(ByteBuffer more) {
    int length = more.remaining();
    room(length);
    more.get(bytes, size, length);
    size += length;
    return this;
  }

  /** A count, and that many bytes. */
  public ByteWriter block(byte[] more) {
    return count(more.length).raw(more);
  }

  /** A block of UTF-8. */
  public ByteWriter text(String text) {
    return block(text.getBytes(UTF_8));
  }

  /** A byte for each character. False, with nothing written, if one needs more. */
  public boolean latin1(String text) {
    room(text.length());
    int all = 0;
    for (int i = 0; i < text.length(); i++) {
      all |= text.charAt(i);
      bytes[size + i] = (byte) text.charAt(i);
    }
    size += all <= 0xFF ? text.length() : 0;
    return all <= 0xFF;
  }

  /** The bytes so far. */
  public int size() {
    return size;
  }

  /** Takes back all but that many. */
  public void truncate(int kept) {
    size = kept;
  }

  /** Good until the next write. */
  public ByteBuffer view() {
    return ByteBuffer.wrap(bytes, 0, size);
  }

  /** A copy. */
  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  private void room(int more) {
    if (bytes.length - size < more) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * size));
    }
  }
}
