package io.defcon.isolation;

import java.util.List;
import java.util.Optional;

/** What a sandbox decides about one member of the JDK. */
public interface MemberVerdict {
  /** The three decisions. */
  enum Kind {
    /** Units may use it as it is. */
    ALLOW,
    /** Units may use it, and each gets a version of its own. */
    INTERCEPT,
    /** A jar that uses it is refused. */
    DENY
  }

  /** The class that declares it, then {@code #}, its name and its parameters' types. */
  String member();

  /** The decision. */
  Kind kind();

  /** Why. */
  String reason();

  /** If it is denied: the member, then each call on the way to what the reason names. */
  List<String> path();

  /** If it is denied: what to use instead. */
  Optional<String> remedy();
}
