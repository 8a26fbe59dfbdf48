package io.defcon.node.internal.record;

import io.defcon.formats.bytes.ByteReader;
import io.defcon.formats.bytes.ByteWriter;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Cuts contents that are too large for one record into pieces, each of which is sealed alone. */
public final class RecordPieces {
  /** Of contents in all. */
  public static final int MAX_BYTES = 64 << 20;

  /** Stands where other contents have their expiry. */
  private static final long MARKER = 0;

  /** The marker and two counts. */
  private static final int HEAD_BYTES = Long.BYTES + 10;

  /** Which piece this is, from 0, and of how many. Its bytes begin at {@code start}. */
  public record Place(int index, int total, int start) {
    public boolean isLast() {
      return index == total - 1;
    }
  }

  private RecordPieces() {}

  /** Gives {@code sealer} the contents whole if they fit that many bytes, or else each piece. */
  public static List<byte[]> cut(
      ByteBuffer contents, int room, Function<ByteBuffer, byte[]> sealer) {
    if (contents.remaining() <= room) {
      return List.of(sealer.apply(contents));
    }
    int each = room - HEAD_BYTES;
    int total = (contents.remaining() + each - 1) / each;
    List<byte[]> records = new ArrayList<>();
    ByteWriter piece = new ByteWriter();
    for (int index = 0; index < total; index++) {
      int start = index * each;
      piece.truncate(0);
      piece.fixed(MARKER).count(index).count(total);
      piece.raw(contents.slice(start, Math.min(each, contents.remaining() - start)));
      records.add(sealer.apply(piece.view()));
    }
    return records;
  }

  /**
   * Null for contents that are whole.
   *
   * @throws IllegalArgumentException if they are malformed
   */
  public static @Nullable Place placeOf(byte[] contents) {
    ByteReader in = new ByteReader(contents);
    if (in.fixed() != MARKER) {
      return null;
    }
    Place place = new Place(in.count(), in.count(), in.position());
    if (place.index >= place.total) {
      throw new IllegalArgumentException("a piece is past the last");
    }
    return place;
  }

  /**
   * The contents of one whole record, or of all the pieces in order, as {@code opener} has them.
   */
  public static byte[] join(List<byte[]> records, UnaryOperator<byte[]> opener) {
    ByteWriter whole = new ByteWriter();
    for (int index = 0; index < records.size(); index++) {
      byte[] contents = opener.apply(records.get(index));
      Place place = placeOf(contents);
      if (place == null) {
        return contents;
      } else if (place.index != index || place.total != records.size()) {
        // Else a secret value's bytes could be read as labels and parts.
        throw new IllegalArgumentException("a piece of it is missing");
      }
      whole.raw(ByteBuffer.wrap(contents, place.start, contents.length - place.start));
    }
    return whole.toArray();
  }
}
