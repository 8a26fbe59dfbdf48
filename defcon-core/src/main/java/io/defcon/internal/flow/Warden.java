package io.defcon.internal.flow;

import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Tag;

/**
 * Tells the host what a {@link Principal} is refused or given, before the unit can catch the
 * exception.
 */
public interface Warden {
  /** A privilege was missing. */
  void denied(String message);

  /** A privilege that it lacked is about to be given. */
  default void granting(Tag tag, Privilege privilege) {}

  /** A limit took effect. */
  void limitReached(Limit limit, String effect);
}
