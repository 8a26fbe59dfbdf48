package io.defcon.gateway.internal.policy;

import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.internal.transfer.EventTransfer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Refuses what is valid in a policy but hardly what its author meant. A subscriber notices such a
 * mistake, since nothing arrives. A policy with one hides nothing, and nobody notices.
 */
public final class PolicyMistakes {
  /** JSONPath, JSON Pointer, wildcards, quotes, empty steps, and a list written as one text. */
  private static final Pattern OTHER_SYNTAX =
      Pattern.compile(
          "^(/|\\$[.\\[])|\\*|\\[[-\\d\\s:,]*+]|\\[['\"?]|(^|\\.)(\"[^\"]*+\"|'[^']*+'|)(\\.|$)|,\\s|^\\s|\\s$");

  // These read a selector's shape, which has one letter for each token: see shapeOf.
  private static final Pattern JOINED_BY_HYPHEN = Pattern.compile("[n0]_[nqk0]|0/0/0");
  private static final Pattern MISQUOTED =
      Pattern.compile("[^t]=[nq]|[<B]q|B[^A]*+Aq|(^|[^=<])t(=[^n(]|<|!?[BI])");
  private static final Pattern TEXT_IN_ORDER = Pattern.compile("[<B]t|B[^A]*+At");

  private PolicyMistakes() {}

  /** Throws {@link IllegalArgumentException} for a field's path or a constraint's key. */
  public static void checkPath(String path) {
    if (OTHER_SYNTAX.matcher(path).find()) {
      throw new IllegalArgumentException(
          HttpProblem.quote(path)
              + " is not plain keys between dots; write one path, as cargo.value or stops.0.city, without brackets, quotes or wildcards");
    }
  }

  /** The same for a constraint that parses. An unset variable often leaves an empty text. */
  static void checkConstraint(Map<?, ?> constraint) {
    checkPath(String.valueOf(constraint.get("key")));
    Object val = constraint.get("val");
    List<?> values = val instanceof List<?> list ? list : val == null ? List.of() : List.of(val);
    if (!"ne".equals(constraint.get("op"))
        && values.stream().anyMatch(value -> value instanceof String text && text.isBlank())) {
      throw new IllegalArgumentException(
          "a constraint's 'val' is empty; give it a value, or if you mean empty text write a selector such as id = ''");
    }
  }

  /** The same for a selector that parses. */
  public static void checkSelector(String selector) {
    StringBuilder shape = new StringBuilder();
    List<String> tokens = EventTransfer.tokensOf(selector);
    for (int i = 0; i < tokens.size(); i++) {
      boolean isUnspaced =
          i > 0 && i + 1 < tokens.size() && isJoined(tokens.get(i)) && isJoined(tokens.get(i + 1));
      shape.append(shapeOf(tokens.get(i).strip(), isUnspaced));
    }
    if (MISQUOTED.matcher(shape).find()) {
      throw new IllegalArgumentException(
          "the selector compares two fields, as id = \"truck-7\" does, or no field; put only text in 'single quotes', and a second field in (parentheses)");
    } else if (JOINED_BY_HYPHEN.matcher(shape).find()) {
      throw new IllegalArgumentException(
          "the selector does arithmetic, as customer-id and 2026-12-29 do; put such a name in \"double quotes\", text in 'single quotes', or spaces round the sign");
    } else if (TEXT_IN_ORDER.matcher(shape).find()) {
      throw new IllegalArgumentException(
          "the selector orders text, which is never true; compare with a number that has no quotes");
    }
  }

  /**
   * Text is t, a number 0, a name n, or q if it begins with a quote, and any comparison = or {@code
   * <}. A hyphen without spaces is _.
   */
  private static char shapeOf(String text, boolean isUnspaced) {
    char first = text.charAt(0);
    if (first == '\'') {
      return 't';
    } else if (first == '"') {
      if (text.contains(".") && text.indexOf('"', 1) == text.length() - 1) {
        throw new IllegalArgumentException(
            "the selector has a path or a number in double quotes; quote a path's steps one by one, as \"the cargo\".kind, and put text in 'single quotes'");
      }
      return 'q';
    } else if (first == '.' || Character.isDigit(first)) {
      return '0';
    }
    return switch (text.toUpperCase(Locale.ROOT)) {
      case "=", "<>" -> '=';
      case "<", "<=", ">", ">=" -> '<';
      case "-" -> isUnspaced ? '_' : '-';
      case "/" -> isUnspaced ? '/' : '*';
      case "BETWEEN" -> 'B';
      case "AND" -> 'A';
      case "NOT" -> '!';
      case "IN", "IS", "LIKE" -> 'I';
      case "OR", "ESCAPE", "NULL", "TRUE", "FALSE" -> 'k';
      default -> Character.isJavaIdentifierStart(text.codePointAt(0)) ? 'n' : first;
    };
  }

  private static boolean isJoined(String token) {
    return !Character.isWhitespace(token.charAt(0));
  }
}
