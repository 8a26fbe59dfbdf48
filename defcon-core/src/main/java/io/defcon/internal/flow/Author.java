package io.defcon.internal.flow;

import org.jspecify.annotations.Nullable;

/**
 * A published event's way back to its principal, which receivers must not keep alive once it has
 * ended.
 */
public class Author {
  @Nullable Principal principal;

  /** Makes one for a principal that is about to be made, or for none. */
  protected Author() {}
}
