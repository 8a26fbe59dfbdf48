package io.defcon.formats.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Writes the fields that {@link ByteReader} reads. For one thread. */
public final class ByteWriter {
  static final int MAX_NUMBER_BYTES = 10;

  private final int usualBytes;
  private byte[] bytes;
  private int size;

  /** For a few bytes. It grows as needed. */
  public ByteWriter() {
    this(256);
  }

  /** Starts with room for that many. */
  public ByteWriter(int usualBytes) {
    this.usualBytes = usualBytes;
    this.bytes = new byte[usualBytes];
  }

  /** A number from 0. */
  public ByteWriter count(int count) {
    return varint(Integer.toUnsignedLong(count));
  }

  /** Any number, in few bytes if it is near 0 on either side. */
  public ByteWriter number(long number) {
    return varint((number << 1) ^ (number >> 63));
  }

  /** Seven bits to a byte, lowest first. */
  private ByteWriter varint(long bits) {
    room(MAX_NUMBER_BYTES);
    long left = bits;
    for (; left >>> 7 != 0; left >>>= 7) {
      bytes[size++] = (byte) (left | 0x80);
    }
    bytes[size++] = (byte) left;
    return this;
  }

  /** The lowest eight bits. */
  public ByteWriter octet(int value) {
    room(1);
    bytes[size++] = (byte) value;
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
    room(more.length);
    System.arraycopy(more, 0, bytes, size, more.length);
    size += more.length;
    return this;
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
  boolean latin1(String text) {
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

  /** Takes back all, and lets go of a buffer that has grown. */
  public void reset() {
    bytes = bytes.length > usualBytes ? new byte[usualBytes] : bytes;
    size = 0;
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
      bytes = Arrays.copyOf(bytes, size + Math.max(more + usualBytes, size));
    }
  }
}
