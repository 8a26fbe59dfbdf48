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
    /** A record was dropped for its age or its sender's address, or a delegation has run out. */
    EXPIRED,
    /** A record was dropped, because it is not of this format. */
    MALFORMED,
    /** A record was dropped, because it is for another node or from one that is no peer. */
    MISADDRESSED,
    /** Records that were sent to this node never came, or Kafka no longer has them. */
    MISSING,
    /** An endorsement, a privilege or a deletion was left out, for want of trust in its sender. */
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
    STORAGE
  }

  @Override
  public String toString() {
    return kind + ": " + message;
  }
}
