package io.defcon.analysis.rules;

import io.defcon.isolation.internal.policy.Member;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Names classes, or members as {@code class#name}, which may go on with the start of a descriptor.
 * It can have {@code *}, <code>{a,b}</code> and, at its end, the releases that it is for:
 * {@code @17}, {@code @21+} or {@code @17-21}.
 */
final class NamePattern {
  private static final int MAX_CHARS = 500;
  private static final Pattern FORM =
      Pattern.compile(
          "([\\w$.*{},]+)(?:#([\\w$*{},<>]+)(\\([\\w$/;\\[)]*)?)?(?:@(\\d{2,3})(\\+|-\\d{2,3})?)?");

  private final String text;
  private final Glob type;
  private final @Nullable Glob name;
  private final String descriptor;
  private final int first;
  private final int last;
  private final Map<String, Boolean> owners = new HashMap<>();
  private boolean used;

  /** Throws {@link IllegalArgumentException} if the text is not a pattern. */
  NamePattern(String text) {
    if (text.length() > MAX_CHARS) {
      throw new IllegalArgumentException("a name has over " + MAX_CHARS + " characters; split it");
    }
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw new IllegalArgumentException("'" + text + "' is not a class or class#member");
    }
    this.text = text;
    this.type = new Glob(form.group(1));
    this.name = form.group(2) == null ? null : new Glob(form.group(2));
    this.descriptor = Objects.requireNonNullElse(form.group(3), "");
    this.first = form.group(4) == null ? 0 : Integer.parseInt(form.group(4));
    String end =
        form.group(4) == null ? "+" : Objects.requireNonNullElse(form.group(5), "-" + first);
    this.last = end.equals("+") ? Integer.MAX_VALUE : Integer.parseInt(end.substring(1));
  }

  boolean isFor(int release) {
    return release >= first && release <= last;
  }

  /** A class's pattern matches the class and each of its members. */
  boolean matches(Member member) {
    return owners.computeIfAbsent(member.owner(), type::matches)
        && (name == null
            || (name.matches(member.name()) && member.descriptor().startsWith(descriptor)));
  }

  void markUsed() {
    used = true;
  }

  boolean isUsed() {
    return used;
  }

  @Override
  public String toString() {
    return text;
  }
}
