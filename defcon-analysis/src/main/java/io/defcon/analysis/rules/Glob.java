package io.defcon.analysis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A name with stars and choices. It is not made a regular expression, which could backtrack for
 * hours.
 */
final class Glob {
  private static final int MAX_CHOICES = 256;
  private static final Pattern CHOICE = Pattern.compile("\\{([^{}]*)}");

  /** Each choice, cut at its dots. */
  private final List<String[]> choices = new ArrayList<>();

  /**
   * Throws {@link IllegalArgumentException} if its braces do not pair, or give too many choices.
   */
  Glob(String text) {
    expand(text, text);
  }

  private void expand(String rest, String text) {
    Matcher choice = CHOICE.matcher(rest);
    if (choice.find()) {
      for (String one : choice.group(1).split(",", -1)) {
        expand(rest.substring(0, choice.start()) + one + rest.substring(choice.end()), text);
      }
    } else if (rest.matches(".*[{},].*")) {
      throw new IllegalArgumentException(
          "'" + text + "' has a stray brace or comma; write choices as {a,b}");
    } else if (choices.size() == MAX_CHOICES) {
      throw new IllegalArgumentException(
          "'" + text + "' has over " + MAX_CHOICES + " choices; split it");
    } else {
      choices.add(rest.split("\\.", -1));
    }
  }

  /** A star stops at a slash, so that naming a package does not name those below it. */
  boolean matches(String name) {
    for (String[] segments : choices) {
      if (matches(segments, name)) {
        return true;
      }
    }
    return false;
  }

  private static boolean matches(String[] segments, String name) {
    int from = 0;
    for (String segment : segments) {
      int slash = name.indexOf('/', from);
      int to = slash < 0 ? name.length() : slash;
      if (from > to || !matches(segment, name, from, to)) {
        return false;
      }
      from = to + 1;
    }
    return from > name.length();
  }

  /** Only the latest star ever needs to take more. */
  private static boolean matches(String segment, String name, int from, int to) {
    int next = 0;
    int afterStar = -1;
    int taken = from;
    for (int at = from; at < to; ) {
      if (segment.startsWith("*", next)) {
        afterStar = ++next;
        taken = at;
      } else if (next < segment.length() && segment.charAt(next) == name.charAt(at)) {
        next++;
        at++;
      } else if (afterStar < 0) {
        return false;
      } else {
        next = afterStar;
        at = ++taken;
      }
    }
    return segment.chars().skip(next).allMatch(c -> c == '*');
  }
}
