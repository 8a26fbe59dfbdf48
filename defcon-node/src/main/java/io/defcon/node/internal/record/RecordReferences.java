package io.defcon.node.internal.record;

import io.defcon.Tag;
import io.defcon.formats.bytes.ValueReferences;
import io.defcon.formats.bytes.WireException;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;

/** Lets a value refer to the tags of its record's table, and to nothing else. */
record RecordReferences(
    Map<String, Class<?>> shared, ToIntFunction<Tag> written, IntFunction<Tag> read)
    implements ValueReferences {

  /** A value holds a record or enum that the host has not shared with other nodes. */
  static final class NotSharedException extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  @Override
  public boolean sharesIds() {
    return false;
  }

  @Override
  public long numberOf(Object value) {
    if (value instanceof Tag tag) {
      return written.applyAsInt(tag);
    }
    throw new NotSharedException();
  }

  @Override
  public Tag tag(long number, long shownId) {
    return read.apply(Math.toIntExact(number));
  }

  @Override
  public Object unshared(long number, String type) throws WireException {
    throw new WireException("a value is not of a shared type");
  }
}
