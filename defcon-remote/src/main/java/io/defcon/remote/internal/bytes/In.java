package io.defcon.remote.internal.bytes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads fields, trusting nothing. What does not fit is an {@link IllegalArgumentException}. */
public final class In {
  private final ByteBuffer bytes;

  /** Starts at the first. */
  public In(byte[] bytes) {
    this.bytes = ByteBuffer.wrap(bytes);
  }

  /** A number from 0. */
  public int count() {
    long count = 0;
    for (int shift = 0; shift < Integer.SIZE; shift += 7) {
      byte next = need(1).get();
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
    need(count);
    List<T> members = new ArrayList<>(Math.min(count, 16));
    for (int i = 0; i < count; i++) {
      members.add(member.get());
    }
    return members;
  }

  /** Eight bytes, highest first. */
  public long fixed() {
    return need(Long.BYTES).getLong();
  }

  /** That many bytes. */
  public byte[] raw(int length) {
    need(length);
    byte[] copy = new byte[length];
    bytes.get(copy);
    return copy;
  }

  /** A count, and that many bytes. */
  public byte[] block() {
    return raw(count());
  }

  /** The same, uncopied. */
  public ByteBuffer slice() {
    int length = count();
    ByteBuffer slice = need(length).slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return slice;
  }

  /** A block of UTF-8. */
  public String text() {
    return new String(block(), UTF_8);
  }

  /** How many bytes have been read. */
  public int position() {
    return bytes.position();
  }

  /** Whether any are left. */
  public boolean hasMore() {
    return bytes.hasRemaining();
  }

  /** Throws if any are left. */
  public void end() {
    if (hasMore()) {
      throw new IllegalArgumentException("it is too long");
    }
  }

  private ByteBuffer need(int length) {
    if (bytes.remaining() < length) {
      throw new IllegalArgumentException("it is cut short");
    }
    return bytes;
  }
}
