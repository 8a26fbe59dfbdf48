package io.defcon.gateway;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Sends a publisher's matching events, or some of their fields, to one audience only. Where
 * policies overlap, a reader needs all their audiences. Immutable.
 */
public final class Policy {
  /** The audience of all who may subscribe, and of every unit. It has no tag. */
  public static final String PUBLIC = "public";

  /** As many as an event can have levels. */
  static final int MAX_STEPS = 64;

  private static final int MAX_FIELDS = 1_024;
  private static final int MAX_PATH = 1_024;

  /** JSONPath, JSON Pointer, wildcards and quotes. Taken as keys, they would hide nothing. */
  private static final Pattern OTHER_SYNTAX =
      Pattern.compile("^(/|\\$[.\\[])|\\[(\\d*|\\*)]|\\[['\"]|(^|\\.)(\\*+|\"[^\"]*\")(\\.|$)");

  private static final Pattern QUOTED = Pattern.compile("'[^']*+'|\"[^\"]*+\"");

  /** Such as {@code id = "truck-7"} or {@code id = truck-7}, once quoted text is emptied. */
  private static final Pattern EQUAL_TO_NAME =
      Pattern.compile(
          "[^<>'\\s]\\s*+(=|<>)\\s*+(?!(true|false)(?![\\p{L}\\p{N}_$.]))[\"\\p{L}_$]",
          Pattern.CASE_INSENSITIVE);

  final String audience;
  final Filter filter;

  /** Empty for whole events. */
  final List<String> fields;

  private Policy(String audience, Filter filter, List<String> fields) {
    this.audience = requireNonNull(audience);
    this.filter = requireNonNull(filter);
    this.fields = fields;
  }

  /** For the whole of each event that matches. */
  public static Policy of(Filter filter, String audience) {
    return new Policy(audience, filter, List.of());
  }

  /**
   * The same for a selector. Text without its single quotes would name a field, and the policy
   * would then hide nothing. So a field on the right of {@code =} or {@code <>} needs parentheses.
   *
   * @throws IllegalArgumentException if it lacks them, or is no selector
   */
  public static Policy ofSelector(String selector, String audience) {
    Filter filter = Filter.parse(selector);
    checkQuotes(selector);
    return of(filter, audience);
  }

  static void checkQuotes(String selector) {
    String bare = QUOTED.matcher(selector).replaceAll(text -> text.group().substring(0, 1));
    if (EQUAL_TO_NAME.matcher(bare).find()) {
      throw new IllegalArgumentException(
          "the selector compares two fields, as id = \"truck-7\" does; put text in 'single quotes', or the second field in (parentheses)");
    }
  }

  /** A copy that covers only these fields, each a name or a path such as {@code cargo.value}. */
  public Policy onlyFields(List<String> paths) {
    if (paths.isEmpty() || paths.size() > MAX_FIELDS) {
      throw new IllegalArgumentException(
          "a policy has 1 to 1,024 fields; for whole events, leave 'fields' out");
    }
    for (String path : paths) {
      if (path.isEmpty() || path.length() > MAX_PATH || steps(path) > MAX_STEPS) {
        throw new IllegalArgumentException(
            "a field's path has 1 to 1,024 characters and up to 64 steps");
      } else if (OTHER_SYNTAX.matcher(path).find()) {
        throw new IllegalArgumentException(
            Problem.quote(path)
                + " is not plain keys between dots; write a path as cargo.value or stops.0.city, without brackets, quotes or wildcards");
      }
    }
    return new Policy(audience, filter, List.copyOf(paths));
  }

  static long steps(String path) {
    return 1 + path.chars().filter(letter -> letter == '.').count();
  }
}
