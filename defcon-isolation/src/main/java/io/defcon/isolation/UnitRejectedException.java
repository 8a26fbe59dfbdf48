package io.defcon.isolation;

import io.defcon.internal.sandbox.SafeText;
import io.defcon.isolation.internal.verify.ProblemList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Code may not run in the sandbox. The message lists every violation, one to a line. */
public final class UnitRejectedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String[] violations;

  private final transient @Nullable List<Problem> problems;

  UnitRejectedException(String subject, ProblemList found) {
    super(SafeText.oneLine(subject) + " cannot be loaded:\n  " + String.join("\n  ", found.all()));
    this.violations = found.all().toArray(new String[0]);
    this.problems = found.entries().stream().<Problem>map(ListedProblem::new).toList();
  }

  /** The violations field by field, for tools. They do not survive serialisation. */
  public List<Problem> problems() {
    return problems == null ? List.of() : problems;
  }

  /** Each violation: the class and source line, the reason, and what to do instead. */
  public List<String> violations() {
    return List.of(violations);
  }
}
