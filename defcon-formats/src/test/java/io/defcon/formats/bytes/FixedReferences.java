package io.defcon.formats.bytes;

import hosts.Quote;
import hosts.Unshared;
import io.defcon.Tag;
import io.defcon.internal.childjvm.TransferAccess;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** Eight tags, one shared record, and one value of a type that is not shared. */
final class FixedReferences implements ValueReferences {
  static final List<Tag> TAGS =
      LongStream.range(0, 8).mapToObj(number -> TransferAccess.likeness(number, number)).toList();
  private static final long MAX_WEIGHT = 4 << 20;

  static byte[] encode(List<?> values) {
    ByteWriter out = new ByteWriter();
    new ValueEncoder(out, MAX_WEIGHT, "the test").write(0, values, new FixedReferences());
    return out.toArray();
  }

  static List<Object> decode(byte[] bytes) throws IOException {
    return new ValueDecoder(new ByteReader(bytes), new FixedReferences(), MAX_WEIGHT, () -> {})
        .readAll(bytes.length, 1L << 27);
  }

  @Override
  public Map<String, Class<?>> shared() {
    return Map.of(Quote.class.getName(), Quote.class, Quote.Side.class.getName(), Quote.Side.class);
  }

  @Override
  public Tag tag(long number, long shownId) {
    return TAGS.get((int) (number & 7));
  }

  @Override
  public long numberOf(Object value) {
    return value instanceof Tag tag ? (Long) TransferAccess.reference(tag) : 2;
  }

  @Override
  public Object unshared(long number, String type) {
    return new Unshared("foreign");
  }
}
