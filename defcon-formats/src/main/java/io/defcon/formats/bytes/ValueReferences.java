package io.defcon.formats.bytes;

import io.defcon.Tag;
import java.util.Map;

/**
 * Numbers for what cannot be copied: tags, and the host's types that the other side does not share.
 * A message can name only what has been given a number.
 */
public interface ValueReferences {
  /** For messages that hold neither. */
  ValueReferences NONE =
      new ValueReferences() {
        @Override
        public Map<String, Class<?>> shared() {
          return Map.of();
        }

        @Override
        public long numberOf(Object value) {
          throw new IllegalStateException("This message can hold no " + value.getClass().getName());
        }

        @Override
        public Tag tag(long number, long shownId) throws WireException {
          throw new WireException("a tag came out of turn");
        }

        @Override
        public Object unshared(long number, String type) throws WireException {
          throw new WireException("a reference came out of turn");
        }
      };

  /** The host's records and enums that both sides have, by binary name. */
  Map<String, Class<?>> shared();

  /** Whether this side has the originals, and so can number any value. */
  default boolean hasOriginals() {
    return false;
  }

  /** Whether a tag is to print the same on both sides. */
  default boolean sharesIds() {
    return true;
  }

  /** Called each time that it is written. */
  long numberOf(Object value);

  /** Undoes one {@link #numberOf}, for a message that was not sent after all. */
  default void unsent(long number) {}

  /** Called each time that one is read. */
  Tag tag(long number, long shownId) throws WireException;

  /** Likewise. */
  Object unshared(long number, String type) throws WireException;
}
