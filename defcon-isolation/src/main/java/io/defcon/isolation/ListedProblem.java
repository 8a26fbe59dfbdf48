package io.defcon.isolation;

import io.defcon.internal.sandbox.SafeText;
import io.defcon.isolation.internal.verify.ProblemList;
import java.util.Optional;

/** A {@link Problem} as the verifier noted it. */
final class ListedProblem implements Problem {
  private final ProblemList.Entry entry;

  ListedProblem(ProblemList.Entry entry) {
    this.entry = entry;
  }

  @Override
  public String subject() {
    return SafeText.oneLine(entry.subject());
  }

  @Override
  public Optional<String> sourceFile() {
    String folders =
        entry.subject().substring(0, entry.subject().lastIndexOf('.') + 1).replace('.', '/');
    return Optional.ofNullable(entry.source()).map(name -> SafeText.oneLine(folders + name));
  }

  @Override
  public int line() {
    return entry.line();
  }

  @Override
  public String reason() {
    return SafeText.oneLine(entry.reason());
  }

  @Override
  public String remedy() {
    return SafeText.oneLine(entry.instead());
  }

  @Override
  public String toString() {
    return entry.toString();
  }
}
