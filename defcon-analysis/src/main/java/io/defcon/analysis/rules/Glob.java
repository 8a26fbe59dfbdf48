package io.defcon.analysis.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A name with stars and choices. */
final class Glob {
  private static final int MAX_CHOICES = 256;
  private static final Pattern CHOICE = Pattern.compile("\\{([^{}]*)}");

  private final List<Pattern> choices = new ArrayList<>();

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
      choices.add(compile(rest));
    }
  }

  /**
   * A star stops at a slash, so that naming a package does not name those below it. Only the last
   * star ever needs to take more, so the others are atomic, or matching could backtrack for hours.
   */
  private static Pattern compile(String choice) {
    String[] parts = choice.replace('.', '/').split("\\*", -1);
    StringBuilder regex = new StringBuilder(Pattern.quote(parts[0]));
    for (int i = 1; i < parts.length; i++) {
      String starAndPart = "[^/]*?" + Pattern.quote(parts[i]);
      regex.append(i == parts.length - 1 ? starAndPart : "(?>" + starAndPart + ")");
    }
    return Pattern.compile(regex.toString());
  }

  boolean matches(String name) {
    return choices.stream().anyMatch(choice -> choice.matcher(name).matches());
  }
}
