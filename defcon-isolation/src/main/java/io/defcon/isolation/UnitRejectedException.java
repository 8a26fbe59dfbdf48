package io.defcon.isolation;

import io.defcon.internal.spi.Text;
import java.util.List;

/** Code may not run in the sandbox. The message lists every violation, one to a line. */
public final class UnitRejectedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String[] violations;

  UnitRejectedException(String subject, List<String> violations) {
    super(Text.oneLine(subject) + " cannot be loaded:\n  " + String.join("\n  ", violations));
    this.violations = violations.toArray(new String[0]);
  }

  /** Each violation: the class and source line, the reason, and what to do instead. */
  public List<String> violations() {
    return List.of(violations);
  }
}
