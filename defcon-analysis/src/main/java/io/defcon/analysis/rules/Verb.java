package io.defcon.analysis.rules;

import java.util.Locale;

/** What a rule says of the things that it names. docs/analyser.md describes each. */
public enum Verb {
  CANDIDATE,
  EXCEPT,
  EXTENDABLE,
  CONTRACT,
  INTERCEPT,
  GUARD,
  DENY,
  ADVICE,
  NATIVE,
  STATIC,
  CACHE,
  LOCK,
  IMMUTABLE,
  TRUST,
  FILLED,
  INITIALISE,
  NEVER;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
