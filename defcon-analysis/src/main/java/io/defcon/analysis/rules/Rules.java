package io.defcon.analysis.rules;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.policy.Member;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rules for one release of the JDK. It notes which of their names have been of any use. */
public final class Rules {
  private final List<Rule> rules = new ArrayList<>();
  private final Map<Verb, List<Rule>> byVerb;

  /** Takes each file's text by its name. Throws {@link IllegalArgumentException} on a mistake. */
  public Rules(Map<String, String> files, int release) {
    new TreeMap<>(files)
        .forEach((name, text) -> rules.addAll(RuleParser.parse(name, text, release)));
    byVerb = rules.stream().collect(Collectors.groupingBy(rule -> rule.verb));
  }

  /** The project's own, for the running JDK. */
  public static Rules shipped() throws IOException {
    Map<String, String> files = new HashMap<>();
    for (String name : List.of("candidates.rules", "reviewed.rules")) {
      try (InputStream in = requireNonNull(Rules.class.getResourceAsStream(name), name)) {
        files.put(name, new String(in.readAllBytes(), StandardCharsets.UTF_8));
      }
    }
    return new Rules(files, Runtime.version().feature());
  }

  /** The rules with a verb that apply to this release. */
  public List<Rule> all(Verb verb) {
    return byVerb.getOrDefault(verb, List.of()).stream()
        .filter(rule -> !rule.subjects.isEmpty())
        .toList();
  }

  /**
   * The first rule with a verb that covers a member as used by a caller, or by units if that is
   * null.
   */
  public @Nullable Rule find(Verb verb, Member subject, @Nullable Member caller) {
    for (Rule rule : byVerb.getOrDefault(verb, List.of())) {
      if (rule.applies(subject, caller)) {
        return rule;
      }
    }
    return null;
  }

  /** Whether a rule with a verb covers a member, whoever uses it. */
  public boolean say(Verb verb, Member subject) {
    return find(verb, subject, null) != null;
  }

  /** The advice with the longest prefix of {@code class#member}. */
  public Rule advice(Member member) {
    String name = member.owner().replace('/', '.') + "#" + member.name();
    Comparator<Rule> byMatch =
        Comparator.comparingInt(
            rule ->
                rule.names().stream()
                    .filter(name::startsWith)
                    .mapToInt(String::length)
                    .max()
                    .orElse(0));
    return all(Verb.ADVICE).stream().max(byMatch).orElseThrow();
  }

  /** Whether a rule with a verb names a member, for any caller or for some. */
  public boolean mention(Verb verb, Member subject) {
    return byVerb.getOrDefault(verb, List.of()).stream()
        .flatMap(rule -> rule.subjects.stream())
        .anyMatch(pattern -> pattern.matches(subject));
  }

  /** {@link #unused} for the verbs that making a verdict file consults. */
  public List<String> unusedByAnalysis() {
    return unused(verb -> verb != Verb.ADVICE && verb != Verb.FILLED);
  }

  /** A line for each name that has matched nothing so far, in rules with these verbs. */
  public List<String> unused(Predicate<Verb> verbs) {
    List<String> lines = new ArrayList<>();
    for (Rule rule : rules) {
      if (verbs.test(rule.verb) && !rule.subjects.isEmpty()) {
        Stream.of(rule.subjects, rule.callers, rule.made)
            .flatMap(List::stream)
            .filter(pattern -> !pattern.isUsed())
            .forEach(
                pattern ->
                    lines.add(
                        rule.where
                            + ": "
                            + pattern
                            + " matches nothing; remove it, or say which releases it is for"));
      }
    }
    return lines;
  }
}
