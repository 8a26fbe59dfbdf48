package io.defcon.node.internal.state;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * How far a node has read, and what it has set aside on the way. It is saved as a whole, so that a
 * crash leaves each record in exactly one place.
 *
 * @param cursors one for each topic that the node has had, with the present one last
 * @param delivered what has been delivered of each sender, which Kafka cannot lie about
 */
public record ReadPosition(
    List<Cursor> cursors, DeliveredIds delivered, SetAsideFiles.Index aside) {
  static final ReadPosition START =
      new ReadPosition(List.of(), DeliveredIds.NONE, SetAsideFiles.Index.EMPTY);

  /** With just these topics at the end, in this order, each from where it was left. */
  ReadPosition reading(List<String> topics) {
    List<Cursor> all = new ArrayList<>(cursors);
    for (String topic : topics) {
      Cursor cursor =
          all.stream().filter(one -> one.topic.equals(topic)).findAny().orElse(Cursor.start(topic));
      all.remove(cursor);
      all.add(cursor);
    }
    return new ReadPosition(List.copyOf(all), delivered, aside);
  }

  /**
   * Where a restart begins in one topic.
   *
   * @param offset of the next record, or -1 for the first
   * @param fingerprint of the record before that, which shows whether the topic is still the same
   * @param seen the offset before which all has been looked at. It is further on if some record was
   *     left in the topic.
   */
  public record Cursor(String topic, long offset, long fingerprint, long seen) {
    public static Cursor start(String topic) {
      return new Cursor(topic, -1, 0, -1);
    }
  }

  /** Its last eight bytes, which in a sealed record depend on all the others. */
  public static long fingerprintOf(byte[] record) {
    return record.length < Long.BYTES
        ? record.length
        : ByteBuffer.wrap(record).getLong(record.length - Long.BYTES);
  }
}
