package io.defcon.analysis.rules;

import io.defcon.internal.sandbox.SafeText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads version 1 of the rule file format, which the files' own headers describe. */
final class RuleParser {
  private static final String HEADER = "defcon-rules 1";

  private final List<Rule> rules = new ArrayList<>();
  private final int release;
  private boolean afterBlank;
  private List<NamePattern> list = new ArrayList<>();

  private RuleParser(int release) {
    this.release = release;
  }

  /** The rules, with only the names that are for this release. Mistakes name their line. */
  static List<Rule> parse(String file, String text, int release) {
    RuleParser parser = new RuleParser(release);
    List<String> lines = text.lines().toList();
    if (lines.isEmpty() || !lines.get(0).equals(HEADER)) {
      throw new IllegalArgumentException(file + ":1: expected '" + HEADER + "'");
    }
    for (int i = 1; i < lines.size(); i++) {
      String where = file + ":" + (i + 1);
      try {
        parser.read(lines.get(i), where);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            where + ": " + SafeText.oneLine(SafeText.clip(String.valueOf(e.getMessage()))), e);
      }
    }
    for (Rule rule : parser.rules) {
      if (rule.reason().isEmpty()) {
        throw new IllegalArgumentException(
            rule.where + ": the rule has no reason; add a line that begins with >");
      } else if ((rule.verb == Verb.DENY || rule.verb == Verb.ADVICE) && rule.instead().isEmpty()) {
        throw new IllegalArgumentException(rule.where + ": say what to use instead, after a |");
      }
    }
    return parser.rules;
  }

  private void read(String line, String where) {
    String content = line.strip();
    if (content.isEmpty() || content.startsWith("#")) {
      afterBlank = true;
      return;
    }
    List<String> words = List.of(content.split("\\s+", -1));
    if (!Character.isWhitespace(line.charAt(0))) {
      boolean shares = !rules.isEmpty() && last().text.isEmpty() && !afterBlank;
      rules.add(new Rule(verb(words.get(0)), where, shares ? last().text : new StringBuilder()));
      afterBlank = false;
      list = last().subjects;
      words.stream().skip(1).forEach(this::add);
    } else if (content.startsWith(">")) {
      // Rules that stand together share the reason that follows them.
      last().text.append(content.substring(1));
    } else {
      words.forEach(this::add);
    }
  }

  private void add(String word) {
    Rule rule = last();
    if (word.equals("from")) {
      rule.hasCallers = true;
      list = rule.callers;
    } else if (word.equals("makes")) {
      list = rule.made;
    } else {
      NamePattern pattern = new NamePattern(word);
      if (pattern.isFor(release)) {
        list.add(pattern);
      }
    }
  }

  private Rule last() {
    if (rules.isEmpty()) {
      throw new IllegalArgumentException("an indented line must follow a rule");
    }
    return rules.get(rules.size() - 1);
  }

  private static Verb verb(String word) {
    return Stream.of(Verb.values())
        .filter(verb -> verb.toString().equals(word))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'" + word + "' is not one of " + List.of(Verb.values())));
  }
}
