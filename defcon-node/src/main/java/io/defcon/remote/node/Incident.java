package io.defcon.remote.node;

/**
 * Something that a node's host should know. No unit ever hears of one.
 *
 * @param kind what happened
 * @param message one line with the cause and the cure; it can name secret parts and tags
 */
public record Incident(Kind kind, String message) {
  /** What happened. Later releases may add kinds. */
  public enum Kind {
    /** A record was dropped, because it is not as its sender sealed it. */
    ALTERED,
    /** A record was dropped, because it or a later one had been read before. */
    REPLAYED,
    /** A record was set aside for its age or its sender's address, or a delegation has run out. */
    EXPIRED,
    /** A record was dropped, because it is not of this format, or set aside as of a later one. */
    MALFORMED,
    /** A record was dropped as another node's, or set aside because its sender is no peer. */
    MISADDRESSED,
    /** Records that were sent to this node never came, or Kafka no longer has them. */
    MISSING,
    /**
     * An endorsement, a privilege or a deletion was left out, for want of trust in its sender. Or a
     * record was set aside, because that trust ran out on the way.
     */
    UNTRUSTED,
    /** A part or an event that should have crossed did not. */
    LOST,
    /** A release came for an event that this node no longer has, and met only its copy. */
    FORGOTTEN,
    /** An invocation, or an attempt to give trust, was refused. */
    REFUSED,
    /**
     * Kafka does not answer, or refuses this node, or a handler here is far behind. Events wait.
     */
    OUTAGE,
    /** The node's folder cannot be written, so a restart would repeat more events. */
    STORAGE,
    /**
     * A record is kept for later, because this node lacks a type, memory or room for it. {@link
     * Node#setAside} counts all that are kept.
     */
    SET_ASIDE,
    /** A topic has a setting that puts its records at risk, and this node may not change it. */
    SETTINGS
  }

  @Override
  public String toString() {
    return kind + ": " + message;
  }
}
