package io.defcon;

/** A unit asked for something that needs a privilege it does not hold. Nothing has changed. */
public class PrivilegeException extends SecurityException {
  private static final long serialVersionUID = 1L;

  /** Makes one with the given message. */
  public PrivilegeException(String message) {
    super(message);
  }
}
