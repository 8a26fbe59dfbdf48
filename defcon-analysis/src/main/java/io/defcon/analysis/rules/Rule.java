package io.defcon.analysis.rules;

import io.defcon.isolation.internal.policy.Member;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One entry of a rule file. */
public final class Rule {
  final Verb verb;
  final String where;
  final List<NamePattern> subjects = new ArrayList<>();
  final List<NamePattern> callers = new ArrayList<>();
  final List<NamePattern> made = new ArrayList<>();
  final StringBuilder text;
  boolean hasCallers;

  Rule(Verb verb, String where, StringBuilder text) {
    this.text = text;
    this.verb = verb;
    this.where = where;
  }

  /** Why it holds. For a denial, also what the refusal says. */
  public String reason() {
    return text.toString().split("\\|", -1)[0].strip();
  }

  /** What a refusal says to use instead, or an empty string. */
  public String instead() {
    String[] halves = text.toString().split("\\|", -1);
    return halves.length > 1 ? halves[1].strip() : "";
  }

  /** The subjects as they were written. */
  public List<String> names() {
    return subjects.stream().map(NamePattern::toString).toList();
  }

  /** Whether it says that its methods give out objects of a class. */
  public boolean makes(Member type) {
    return any(made, type);
  }

  /** Whether it says what its methods give out. */
  public boolean saysWhatItMakes() {
    return !made.isEmpty();
  }

  boolean applies(Member subject, @Nullable Member caller) {
    return subjects.stream().anyMatch(pattern -> pattern.matches(subject))
        && (!hasCallers || (caller != null && any(callers, caller)))
        && any(subjects, subject);
  }

  private static boolean any(List<NamePattern> patterns, Member member) {
    boolean found = false;
    for (NamePattern pattern : patterns) {
      if (pattern.matches(member)) {
        pattern.markUsed();
        found = true;
      }
    }
    return found;
  }

  @Override
  public String toString() {
    return where + " (" + verb + ")";
  }
}
