package io.defcon.internal.flow;

import io.defcon.Limit;

/** Tells the host what a {@link Principal} was refused, before the unit can catch the exception. */
public interface Warden {
  /** A privilege was missing. */
  void denied(String message);

  /** A limit took effect. */
  void limitReached(Limit limit, String effect);
}
