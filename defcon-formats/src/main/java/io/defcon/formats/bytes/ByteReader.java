package io.defcon.formats.bytes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Reads fields, trusting nothing. What does not fit is an {@link IllegalArgumentException}. */
public final class ByteReader {
  private final byte[] bytes;
  private int position;
  private int limit;

  /** Reads them all, from the first. */
  public ByteReader(byte[] bytes) {
    this.bytes = bytes;
    this.limit = bytes.length;
  }

  /** From now on it reads only the bytes between two places. */
  public ByteReader between(int start, int end) {
    position = start;
    limit = end;
    return this;
  }

  /** A number from 0. */
  public int count() {
    long count = varint(Integer.SIZE);
    if (count > Integer.MAX_VALUE) {
      throw tooLarge();
    }
    return (int) count;
  }

  /** A number that may be negative. */
  public long number() {
    long bits = varint(Long.SIZE);
    return (bits >>> 1) ^ -(bits & 1);
  }

  private long varint(int maxBits) {
    long bits = 0;
    for (int shift = 0; shift < maxBits; shift += 7) {
      byte next = bytes[take(1)];
      bits |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return bits;
      }
    }
    throw tooLarge();
  }

  private static IllegalArgumentException tooLarge() {
    return new IllegalArgumentException("a number is too large");
  }

  /** One byte, from 0 to 255. */
  public int octet() {
    return bytes[take(1)] & 0xFF;
  }

  /** The member of a list at the place that a count gives. */
  public <T> T among(List<T> choices) {
    int place = count();
    if (place >= choices.size()) {
      throw new IllegalArgumentException("a number stands for nothing");
    }
    return choices.get(place);
  }

  /** A count, and that many of something that takes a byte at least. */
  public <T> List<T> list(Supplier<T> member) {
    int count = count();
    if (count == 0) {
      return List.of();
    }
    check(count);
    List<T> members = new ArrayList<>(Math.min(count, 16));
    for (int i = 0; i < count; i++) {
      members.add(member.get());
    }
    return members;
  }

  /** Eight bytes, highest first. */
  public long fixed() {
    return ByteBuffer.wrap(bytes).getLong(take(Long.BYTES));
  }

  /** That many bytes. */
  public byte[] raw(int length) {
    int start = take(length);
    return Arrays.copyOfRange(bytes, start, position);
  }

  /** A count, and that many bytes. */
  public byte[] block() {
    return raw(count());
  }

  /** Passes over a block, and gives where its bytes begin. */
  int skipBlock() {
    return take(count());
  }

  /** All that it was given. */
  byte[] array() {
    return bytes;
  }

  /** A block of UTF-8. */
  public String text() {
    return new String(block(), UTF_8);
  }

  /** That many characters of a byte each. */
  String latin1(int length) {
    return new String(bytes, take(length), length, ISO_8859_1);
  }

  /** How many bytes are left. */
  public int remaining() {
    return limit - position;
  }

  /** The place of the next byte. */
  public int position() {
    return position;
  }

  /** Whether any are left. */
  public boolean hasMore() {
    return position < limit;
  }

  /** Throws if any are left. */
  public void end() {
    if (hasMore()) {
      throw new IllegalArgumentException("it is too long");
    }
  }

  /** Passes over some bytes, and gives where they begin. */
  private int take(int length) {
    check(length);
    position += length;
    return position - length;
  }

  private void check(int length) {
    if (remaining() < length) {
      throw new IllegalArgumentException("it is cut short");
    }
  }
}
