package io.defcon.process.internal.wire;

import java.io.IOException;

/** The other side has broken the protocol. */
public final class WireException extends IOException {
  private static final long serialVersionUID = 1L;

  /** Takes a clause that holds none of the other side's text. */
  public WireException(String what) {
    super(what);
  }
}
