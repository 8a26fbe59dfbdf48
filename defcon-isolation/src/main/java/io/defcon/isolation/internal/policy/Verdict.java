package io.defcon.isolation.internal.policy;

/**
 * What is decided about one member.
 *
 * @param kind the decision
 * @param reason why it is denied
 * @param instead what to do about that
 */
public record Verdict(Kind kind, String reason, String instead) {
  public static final Verdict ALLOWED = new Verdict(Kind.ALLOW, "", "");

  /** The three decisions, from the mildest to the strictest. */
  public enum Kind {
    ALLOW,
    /** The aspect serves it for each unit. */
    INTERCEPT,
    DENY
  }
}
