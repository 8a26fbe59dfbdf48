package io.defcon.formats.bytes;

import java.io.IOException;

/** The other side has broken the protocol. */
public final class WireException extends IOException {
  private static final long serialVersionUID = 1L;

  /** Takes a clause that holds none of the other side's text. */
  public WireException(String what) {
    super(what);
  }

  /** For bytes that made their reader throw. It names only the class, which holds none of them. */
  public static WireException malformed(Exception why) {
    return new WireException("a message is malformed (" + why.getClass().getName() + ")");
  }
}
