package io.defcon.node.internal.state;

import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;

/** A record's place among those of its sender. */
public record RecordId(long epoch, long sequence) {
  /** Before any record. */
  public static final RecordId NONE = new RecordId(Long.MIN_VALUE, -1);

  public boolean isAfter(RecordId other) {
    return epoch != other.epoch ? epoch > other.epoch : sequence > other.sequence;
  }

  public RecordId orLater(RecordId other) {
    return isAfter(other) ? this : other;
  }

  /** How many records are known to lie between an earlier one and this. */
  public long gapAfter(RecordId earlier) {
    return epoch == earlier.epoch ? sequence - earlier.sequence - 1 : sequence;
  }

  /** Whether nothing at all can lie between. */
  public boolean follows(RecordId earlier) {
    return epoch == earlier.epoch && sequence == earlier.sequence + 1;
  }

  void writeTo(ByteWriter out) {
    out.fixed(epoch).fixed(sequence);
  }

  static RecordId read(ByteReader in) {
    return new RecordId(in.fixed(), in.fixed());
  }
}
