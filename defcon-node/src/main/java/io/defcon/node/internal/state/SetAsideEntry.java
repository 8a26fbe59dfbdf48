package io.defcon.node.internal.state;

import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Something that is set aside, as its sender sealed it.
 *
 * @param records one, or the pieces of one event
 * @param owed null if nothing has been delivered. Else the places of the items that are left, each
 *     with those of its new parts that are not.
 * @param missed how many records before it never came, if the host has not been told yet
 */
public record SetAsideEntry(
    List<byte[]> records, @Nullable Map<Integer, BitSet> owed, long missed) {
  byte[] toBytes() {
    ByteWriter out = new ByteWriter().count(records.size());
    records.forEach(out::block);
    out.fixed(missed).count(owed == null ? 0 : owed.size());
    if (owed != null) {
      owed.forEach((item, delivered) -> out.count(item).block(delivered.toByteArray()));
    }
    return out.toArray();
  }

  static SetAsideEntry of(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    List<byte[]> records = in.list(in::block);
    long missed = in.fixed();
    Map<Integer, BitSet> owed = new HashMap<>();
    for (int left = in.count(); left > 0; left--) {
      owed.put(in.count(), BitSet.valueOf(in.block()));
    }
    return new SetAsideEntry(records, owed.isEmpty() ? null : owed, missed);
  }
}
