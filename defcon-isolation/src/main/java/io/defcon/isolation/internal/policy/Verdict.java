package io.defcon.isolation.internal.policy;

import java.util.List;

/**
 * What is decided about one member.
 *
 * @param kind the decision
 * @param cause why it is denied
 * @param instead what to do about that
 * @param path the calls between the member and the cause
 */
public record Verdict(Kind kind, String cause, String instead, List<String> path) {
  public static final Verdict ALLOWED = new Verdict(Kind.ALLOW, "", "");

  /** The three decisions, from the mildest to the strictest. */
  public enum Kind {
    ALLOW,
    /** The aspect serves it for each unit. */
    INTERCEPT,
    DENY
  }

  /** One that needs no path. */
  public Verdict(Kind kind, String cause, String instead) {
    this(kind, cause, instead, List.of());
  }

  /** The cause, with the path. */
  public String reason() {
    return path.isEmpty() ? cause : cause + " (through " + String.join(" > ", path) + ")";
  }
}
