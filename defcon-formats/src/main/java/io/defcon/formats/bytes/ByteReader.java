package io.defcon.formats.bytes;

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

  /** Starts at the first. */
  public ByteReader(byte[] bytes) {
    this.bytes = bytes;
  }

  /** A number from 0. */
  public int count() {
    long count = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      byte next = bytes[take(1)];
      count |= (next & 0x7FL) << shift;
      if (next >= 0 && count <= Integer.MAX_VALUE) {
        return (int) count;
      }
    }
    throw new IllegalArgumentException("a number is too large");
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
  public int skipBlock() {
    return take(count());
  }

  /** All that it was given. */
  public byte[] array() {
    return bytes;
  }

  /** A block of UTF-8. */
  public String text() {
    return new String(block(), UTF_8);
  }

  /** How many bytes have been read. */
  public int position() {
    return position;
  }

  /** Whether any are left. */
  public boolean hasMore() {
    return position < bytes.length;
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
    if (bytes.length - position < length) {
      throw new IllegalArgumentException("it is cut short");
    }
  }
}
