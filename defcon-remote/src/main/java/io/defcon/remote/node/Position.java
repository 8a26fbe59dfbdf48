package io.defcon.remote.node;

import io.defcon.remote.trust.NodeId;
import java.util.Map;

/**
 * How far a node has read.
 *
 * @param offset of the next record in that topic, or -1 for the first
 * @param marks the last record of each sender, which Kafka cannot lie about
 */
record Position(String topic, long offset, Map<NodeId, Mark> marks) {
  /** A sender's records come in this order. */
  record Mark(long epoch, long sequence) {
    boolean isAfter(Mark other) {
      return epoch != other.epoch ? epoch > other.epoch : sequence > other.sequence;
    }
  }
}
