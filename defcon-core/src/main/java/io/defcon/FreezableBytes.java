package io.defcon;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A fixed number of bytes that can be frozen. See {@link Freezable}. */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class FreezableBytes extends Freezable {
  private final byte[] bytes;

  /** That many zero bytes. */
  public FreezableBytes(int length) {
    super(0, length);
    bytes = new byte[length];
  }

  /** An unfrozen copy of the array. */
  public FreezableBytes(byte[] contents) {
    super(0, contents.length);
    bytes = contents.clone();
  }

  /** The number of bytes. */
  public int length() {
    return bytes.length;
  }

  /** The byte at an index. */
  public byte get(int index) {
    return bytes[index];
  }

  /** Changes one byte. */
  public void set(int index, byte value) {
    checkMutable();
    bytes[index] = value;
  }

  /** Overwrites bytes, from an index on, with those of an array. */
  public void set(int index, byte[] values) {
    checkMutable();
    System.arraycopy(values, 0, bytes, index, values.length);
  }

  /** A copy that the caller may change. */
  public byte[] toByteArray() {
    return bytes.clone();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FreezableBytes that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return "0x" + HexFormat.of().formatHex(bytes);
  }
}
