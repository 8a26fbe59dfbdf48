package io.defcon.remote.node;

import io.defcon.remote.trust.NodeId;
import java.nio.ByteBuffer;
import java.util.Map;

/**
 * How far a node has read.
 *
 * @param offset of the next record in that topic, or -1 for the first
 * @param fingerprint of the record before that, which shows whether the topic is still the same
 * @param marks the last record of each sender, which Kafka cannot lie about
 */
record Position(String topic, long offset, long fingerprint, Map<NodeId, Mark> marks) {
  /** The start of a topic. */
  static Position start(String topic, Map<NodeId, Mark> marks) {
    return new Position(topic, -1, 0, marks);
  }

  /** Its last eight bytes, which in a sealed record depend on all the others. */
  static long fingerprintOf(byte[] record) {
    return record.length < Long.BYTES
        ? record.length
        : ByteBuffer.wrap(record).getLong(record.length - Long.BYTES);
  }

  /** A sender's records come in this order. */
  record Mark(long epoch, long sequence) {
    boolean isAfter(Mark other) {
      return epoch != other.epoch ? epoch > other.epoch : sequence > other.sequence;
    }
  }
}
