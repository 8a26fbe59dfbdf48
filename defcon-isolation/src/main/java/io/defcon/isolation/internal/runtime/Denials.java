package io.defcon.isolation.internal.runtime;

import java.util.MissingResourceException;

/**
 * What a library gets in place of something denied. The host is told first. Woven code calls this.
 */
public final class Denials {
  private Denials() {}

  /** For most uses. */
  public static Throwable denied(String message) {
    return refusal(message);
  }

  static SecurityException refusal(String message) {
    UnitServices.current().denied(message);
    return new SecurityException(message);
  }

  /** Libraries look for optional classes, and go on if they hear that there are none. */
  public static Throwable noClass(String message) {
    UnitServices.current().denied(message);
    return new ClassNotFoundException(message);
  }

  /** Likewise for translations. */
  public static Throwable noResource(String message) {
    UnitServices.current().denied(message);
    return new MissingResourceException(message, "", "");
  }
}
