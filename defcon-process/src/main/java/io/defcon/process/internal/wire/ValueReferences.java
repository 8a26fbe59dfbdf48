package io.defcon.process.internal.wire;

import io.defcon.Tag;
import java.util.Map;

/**
 * One unit's numbers for what cannot be copied: tags, and the host's types that its jar does not
 * share. The parent gives out the numbers, so a child can name only what that unit was sent.
 */
public interface ValueReferences {
  /** For messages that belong to no unit. */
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
        public Object foreign(long number, String type) throws WireException {
          throw new WireException("a reference came out of turn");
        }
      };

  /** The host's records and enums that both sides have, by binary name. */
  Map<String, Class<?>> shared();

  /** Whether this is the parent's side, which can number any value. */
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
  Object foreign(long number, String type) throws WireException;
}
