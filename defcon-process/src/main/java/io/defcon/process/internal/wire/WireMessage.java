package io.defcon.process.internal.wire;

import io.defcon.formats.bytes.WireException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * A message that has been received. Its values are taken in order.
 *
 * @param number what this means depends on the kind
 * @param weight about the bytes that its values take up
 */
public record WireMessage(
    MessageKind kind, long number, long weight, Iterator<@Nullable Object> values)
    implements Iterator<@Nullable Object> {
  /** The next value. */
  public <T> T take(Class<T> type) throws WireException {
    T value = maybe(type);
    if (value == null) {
      throw new WireException(
          "a " + kind + " has no " + type.getSimpleName() + " where one is due");
    }
    return value;
  }

  /** The next value, which may be absent. */
  public <T> @Nullable T maybe(Class<T> type) throws WireException {
    if (!hasNext()) {
      throw new WireException("a " + kind + " is too short");
    }
    Object value = next();
    if (value != null && !type.isInstance(value)) {
      throw new WireException(
          "a " + kind + " has something else in place of a " + type.getSimpleName());
    }
    return type.cast(value);
  }

  /** All that are left. */
  public <T> List<T> takeAll(Class<T> type) throws WireException {
    List<T> all = new ArrayList<>();
    while (hasNext()) {
      all.add(take(type));
    }
    return all;
  }

  /** What to throw if it has come at the wrong time. */
  public WireException unexpected() {
    return new WireException("a " + kind + " came out of turn");
  }

  @Override
  public boolean hasNext() {
    return values.hasNext();
  }

  @Override
  public @Nullable Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException("A " + kind + " is too short.");
    }
    return values.next();
  }
}
