package io.defcon.isolation.internal.policy;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.sandbox.SafeText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads version 1 of the verdict file format. Any line that it does not understand is an error. */
final class VerdictParser {
  private static final String HEADER = "defcon-verdicts 1";

  private static final Pattern MEMBER =
      Pattern.compile("([\\w$]+|<init>)(?:(\\([\\w$/;\\[]*\\)[\\w$/;\\[]+)|:([\\w$/;\\[]+))?");

  private final Verdicts verdicts = new Verdicts();
  private final String file;
  private int line;
  private @Nullable String type;

  private VerdictParser(String file) {
    this.file = file;
  }

  /** Throws {@link IllegalArgumentException} with the line of the first mistake. */
  static Verdicts parse(String file, String text) {
    VerdictParser parser = new VerdictParser(file);
    text.lines().forEach(parser::read);
    if (parser.verdicts.release == 0) {
      throw parser.error("the file names no JDK; add a line such as 'jdk 17'");
    }
    return parser.verdicts;
  }

  private void read(String text) {
    String content = text.strip();
    if (++line == 1) {
      if (!content.equals(HEADER)) {
        throw error("expected '" + HEADER + "'; a later format needs a later defcon-isolation");
      }
      return;
    }
    if (content.isEmpty() || content.startsWith("#")) {
      return;
    }
    List<String> columns = Arrays.asList(content.split("\\|", -1));
    columns.replaceAll(String::strip);
    List<String> words = new ArrayList<>();
    new StringTokenizer(columns.get(0))
        .asIterator()
        .forEachRemaining(word -> words.add((String) word));
    if (words.isEmpty()) {
      throw error("expected a word before the |");
    }
    List<String> names = words.subList(1, words.size());
    if (names.isEmpty()) {
      throw error("expected a name after '" + words.get(0) + "'");
    }
    switch (words.get(0)) {
      case "jdk" -> release(String.join(" ", names));
      case "build" -> verdicts.fingerprint = names.get(0);
      case "reachable" ->
          names.stream().skip(1).forEach(name -> verdicts.reachable.add(names.get(0) + "." + name));
      case "class" -> beginClass(names);
      case "advice" -> names.forEach(prefix -> verdicts.advice.put(prefix, denial(columns)));
      case "allow" -> members(names, Verdict.ALLOWED);
      case "intercept" -> members(names, new Verdict(Verdict.Kind.INTERCEPT, "", ""));
      case "deny" -> members(names, denial(columns));
      default ->
          throw error("expected jdk, build, reachable, class, advice, allow, intercept or deny");
    }
  }

  private void release(String text) {
    if (!text.matches("[1-9]\\d{1,3}")) {
      throw error("expected a feature release, such as 17");
    }
    verdicts.release = Integer.parseInt(text);
  }

  private void beginClass(List<String> words) {
    boolean extendable = words.equals(List.of(words.get(0), "extendable"));
    if (words.size() > 1 && !extendable) {
      throw error("only 'extendable' may follow a class's name");
    }
    type = words.get(0).replace('.', '/');
    if (verdicts.classes.put(type, new Verdicts.Entry(extendable, new LinkedHashMap<>())) != null) {
      throw error(words.get(0) + " is listed twice; merge the two");
    }
  }

  private void members(List<String> names, Verdict verdict) {
    if (type == null) {
      throw error("a member needs a 'class' line before it");
    }
    Map<String, Verdict> members = requireNonNull(verdicts.classes.get(type)).members();
    for (String name : names) {
      Matcher match = MEMBER.matcher(name);
      if (!match.matches()) {
        throw error("'" + name + "' is not a name, name(descriptor) or name:descriptor");
      }
      if (members.put(name, verdict) != null) {
        throw error(name + " has two verdicts; keep one");
      }
      if (verdict.kind() == Verdict.Kind.INTERCEPT) {
        String descriptor = match.group(2) != null ? match.group(2) : match.group(3);
        if (descriptor == null) {
          throw error(name + " is intercepted, so it needs its descriptor");
        }
        verdicts.intercepted.add(new Member(type, match.group(1), descriptor));
      }
    }
  }

  private Verdict denial(List<String> columns) {
    if (columns.size() < 3 || columns.size() > 4) {
      throw error("expected '| reason | what to use instead', and optionally '| call path'");
    }
    List<String> path = columns.size() == 4 ? List.of(columns.get(3).split(" > ", -1)) : List.of();
    return new Verdict(Verdict.Kind.DENY, columns.get(1), columns.get(2), path);
  }

  private IllegalArgumentException error(String problem) {
    return new IllegalArgumentException(
        file + ":" + line + ": " + SafeText.oneLine(SafeText.clip(problem)));
  }
}
