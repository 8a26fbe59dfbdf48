package io.defcon.internal.flow;

import org.jspecify.annotations.Nullable;

/**
 * A published event's way back to its principal, which receivers must not keep alive once it has
 * ended.
 */
public final class Author {
  @Nullable Principal principal;

  Author(Principal principal) {
    this.principal = principal;
  }
}
