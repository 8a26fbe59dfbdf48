package io.defcon.host;

import io.defcon.Tag;
import java.time.Instant;
import java.util.Optional;

/**
 * Hears of every change in what a unit may do, with none left out for its rate. It is called on the
 * unit's thread, several at once, within the unit's own time, and must not block.
 */
@FunctionalInterface
public interface Auditor {
  /** Takes one entry of the trail. */
  void onEntry(Entry entry);

  /** What happened. Later releases may add kinds. */
  enum Kind {
    /** A unit, child or instance was given its first labels, or took over its predecessor's. */
    STARTED,
    /** It made a tag, and so holds all four privileges over it. */
    TAG_CREATED,
    /** It changed one of its labels, or both. */
    LABEL_CHANGED,
    /** It got a privilege, from its spec or from a part that it read. */
    GRANTED,
    /** It gave one up. */
    DROPPED,
    /** It was refused something. */
    DENIED
  }

  /** One entry. {@code toString} gives it as one line. */
  interface Entry {
    /** When, by the runtime's clock. */
    Instant time();

    /** Who, with the labels that it had afterwards. */
    UnitInfo unit();

    /** What happened. */
    Kind kind();

    /** The tag that it is about, if it is about one. */
    Optional<Tag> tag();

    /** The privilege, the change or the reason, in words. */
    String detail();
  }
}
