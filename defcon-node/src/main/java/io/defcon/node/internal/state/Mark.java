package io.defcon.node.internal.state;

import io.defcon.formats.bytes.In;
import io.defcon.formats.bytes.Out;

/** A record's place among those of its sender. */
public record Mark(long epoch, long sequence) {
  /** Before any record. */
  public static final Mark NONE = new Mark(Long.MIN_VALUE, -1);

  public boolean isAfter(Mark other) {
    return epoch != other.epoch ? epoch > other.epoch : sequence > other.sequence;
  }

  public Mark orLater(Mark other) {
    return isAfter(other) ? this : other;
  }

  /** How many records are known to lie between an earlier one and this. */
  public long gapAfter(Mark earlier) {
    return epoch == earlier.epoch ? sequence - earlier.sequence - 1 : sequence;
  }

  /** Whether nothing at all can lie between. */
  public boolean follows(Mark earlier) {
    return epoch == earlier.epoch && sequence == earlier.sequence + 1;
  }

  void writeTo(Out out) {
    out.fixed(epoch).fixed(sequence);
  }

  static Mark read(In in) {
    return new Mark(in.fixed(), in.fixed());
  }
}
