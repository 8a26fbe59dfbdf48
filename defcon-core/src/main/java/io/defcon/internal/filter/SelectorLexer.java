package io.defcon.internal.filter;

import io.defcon.internal.sandbox.SafeText;
import io.defcon.internal.value.Numbers;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a selector into tokens, one at a time. */
public final class SelectorLexer {
  enum Kind {
    PATH,
    LITERAL,
    /** An operator, a bracket, a comma, or a keyword in upper case. */
    SYMBOL,
    END
  }

  record Token(Kind kind, Object value, int start, int end) {}

  private static final Set<String> KEYWORDS =
      Set.of("NOT", "AND", "OR", "BETWEEN", "LIKE", "IN", "IS", "ESCAPE", "NULL", "TRUE", "FALSE");
  private static final List<String> SYMBOLS =
      List.of("<>", "<=", ">=", "=", "<", ">", "+", "-", "*", "/", "(", ")", ",");
  private static final Pattern NUMBER =
      Pattern.compile(
          "0[xX](?<hex>\\p{XDigit}++)[lL]?"
              + "|(?<whole>\\d++)(?:[lL]|(?![.eEfFdD]))"
              + "|(?<decimal>(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)[fFdD]?");
  private static final int MAX_NUMBER_LENGTH = 400;
  private static final int EXCERPT = 40;

  private final String text;
  private int position;

  SelectorLexer(String text) {
    this.text = text;
  }

  /** Each token as it is written, with the white space before it. */
  public static List<String> split(String selector) {
    SelectorLexer lexer = new SelectorLexer(selector);
    List<String> tokens = new ArrayList<>();
    for (int from = 0; lexer.next().kind() != Kind.END; from = lexer.position) {
      tokens.add(selector.substring(from, lexer.position));
    }
    return tokens;
  }

  Token next() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    int start = position;
    if (start == text.length()) {
      return new Token(Kind.END, "", start, start);
    }
    int c = text.codePointAt(start);
    if (c == '\'') {
      return token(Kind.LITERAL, quoted('\''), start);
    }
    if (c == '"' || Character.isJavaIdentifierStart(c)) {
      return pathOrKeyword();
    }
    Matcher number = NUMBER.matcher(text).region(start, text.length());
    if (number.lookingAt()) {
      return token(Kind.LITERAL, number(number), start);
    }
    if (text.startsWith("==", start) || text.startsWith("!=", start)) {
      throw error(start, "write = for equal and <> for unequal");
    }
    for (String symbol : SYMBOLS) {
      if (text.startsWith(symbol, start)) {
        position += symbol.length();
        return token(Kind.SYMBOL, symbol, start);
      }
    }
    throw error(
        start,
        c == '&' || c == '|' || c == '!'
            ? "write AND, OR and NOT as words"
            : c == '['
                ? "write a position in a list after a dot, as in stops.0.city"
                : "unexpected character; text goes in 'single quotes', odd names in \"double quotes\"");
  }

  private Token token(Kind kind, Object value, int start) {
    return new Token(kind, value, start, position);
  }

  private Token pathOrKeyword() {
    int start = position;
    List<String> segments = new ArrayList<>(List.of(segment()));
    while (text.startsWith(".", position)) {
      position++;
      segments.add(segment());
    }
    String written = text.substring(start, position);
    if (!isKeyword(written)) {
      return token(Kind.PATH, PartPath.of(segments), start);
    }
    String word = written.toUpperCase(Locale.ROOT);
    return word.equals("TRUE") || word.equals("FALSE")
        ? token(Kind.LITERAL, word.equals("TRUE"), start)
        : token(Kind.SYMBOL, word, start);
  }

  private String segment() {
    if (text.startsWith("\"", position)) {
      return quoted('"');
    }
    int start = position;
    while (atNameLetter()) {
      position += Character.charCount(text.codePointAt(position));
    }
    if (position == start) {
      throw error(start, "expected a name after the dot");
    }
    return text.substring(start, position);
  }

  private boolean atNameLetter() {
    return position < text.length() && isNameLetter(text.codePointAt(position));
  }

  private String quoted(char quote) {
    int start = position;
    StringBuilder content = new StringBuilder();
    while (true) {
      int close = text.indexOf(quote, position + 1);
      if (close < 0) {
        throw error(start, "this quote is never closed; add a closing " + quote);
      }
      content.append(text, position + 1, close);
      position = close + 1;
      if (position == text.length() || text.charAt(position) != quote) {
        return content.toString();
      }
      content.append(quote);
    }
  }

  private Number number(Matcher match) {
    int start = position;
    position = match.end();
    if (position - start > MAX_NUMBER_LENGTH) {
      throw error(start, "a number has at most " + MAX_NUMBER_LENGTH + " characters");
    }
    if (atNameLetter() || text.startsWith(".", position)) {
      throw error(start, "this is not a number; a name like it goes in \"double quotes\"");
    }
    try {
      String whole = match.group("whole");
      if (whole != null) {
        return simplest(new BigDecimal(new BigInteger(whole, whole.startsWith("0") ? 8 : 10)));
      }
      String hex = match.group("hex");
      return simplest(
          hex != null
              ? new BigDecimal(new BigInteger(hex, 16))
              : new BigDecimal(match.group("decimal")));
    } catch (NumberFormatException e) {
      throw error(start, "this number is out of range, or has 8 or 9 after an octal's leading 0");
    }
  }

  /** The same value in the type that compares fastest. */
  static Number simplest(BigDecimal value) {
    Number simple = Numbers.convert(value, Long.class);
    simple = simple == null ? Numbers.convert(value, Double.class) : simple;
    return simple == null ? value : simple;
  }

  /** An error that shows the text around {@code offset}, with a mark under it. */
  IllegalArgumentException error(int offset, String problem) {
    int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
    int lineEnd = text.indexOf('\n', offset) < 0 ? text.length() : text.indexOf('\n', offset);
    long line = 1 + text.substring(0, lineStart).chars().filter(c -> c == '\n').count();
    String before = SafeText.oneLine(text.substring(Math.max(lineStart, offset - EXCERPT), offset));
    String after = SafeText.oneLine(text.substring(offset, Math.min(lineEnd, offset + EXCERPT)));
    return new IllegalArgumentException(
        "Bad selector at "
            + (line > 1 ? "line " + line + ", " : "")
            + ("column " + (text.codePointCount(lineStart, offset) + 1) + ": " + problem)
            + ("\n  " + before + after)
            + ("\n  " + " ".repeat(before.length()) + "^"));
  }

  static String quoteName(String name) {
    boolean plain =
        !name.isEmpty()
            && Character.isJavaIdentifierStart(name.codePointAt(0))
            && name.codePoints().allMatch(SelectorLexer::isNameLetter)
            && !isKeyword(name);
    return plain ? name : '"' + name.replace("\"", "\"\"") + '"';
  }

  private static boolean isNameLetter(int c) {
    return Character.isJavaIdentifierPart(c) && !Character.isIdentifierIgnorable(c);
  }

  /** ASCII only: a dotless i would otherwise turn a Turkish name into IN. */
  private static boolean isKeyword(String word) {
    return word.chars().allMatch(c -> c < 128) && KEYWORDS.contains(word.toUpperCase(Locale.ROOT));
  }
}
