package io.defcon.remote.node;

import io.defcon.remote.internal.bytes.In;
import io.defcon.remote.internal.bytes.Out;

/** A record's place among those of its sender. */
record Mark(long epoch, long sequence) {
  /** Before any record. */
  static final Mark NONE = new Mark(Long.MIN_VALUE, -1);

  boolean isAfter(Mark other) {
    return epoch != other.epoch ? epoch > other.epoch : sequence > other.sequence;
  }

  Mark orLater(Mark other) {
    return isAfter(other) ? this : other;
  }

  /** How many records are known to lie between an earlier one and this. */
  long gapAfter(Mark earlier) {
    return epoch == earlier.epoch ? sequence - earlier.sequence - 1 : sequence;
  }

  /** Whether nothing at all can lie between. */
  boolean follows(Mark earlier) {
    return epoch == earlier.epoch && sequence == earlier.sequence + 1;
  }

  void writeTo(Out out) {
    out.fixed(epoch).fixed(sequence);
  }

  static Mark read(In in) {
    return new Mark(in.fixed(), in.fixed());
  }
}
