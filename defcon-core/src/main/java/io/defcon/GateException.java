package io.defcon;

/** A gate gave no reply. A gate's own code throws it to refuse, and the caller gets its message. */
public final class GateException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Makes one with the given message. */
  public GateException(String message) {
    super(message);
  }
}
