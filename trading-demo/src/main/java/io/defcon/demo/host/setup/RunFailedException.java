package io.defcon.demo.host.setup;

/** The platform could not finish its day. */
public final class RunFailedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public RunFailedException(String message) {
    super(message);
  }
}
