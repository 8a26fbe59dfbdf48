package io.defcon.internal.filter;

import io.defcon.internal.filter.SelectorLexer.Kind;
import io.defcon.internal.filter.SelectorLexer.Token;
import io.defcon.internal.value.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Parses a JMS message selector by recursive descent.
 *
 * <pre>
 * or        = and {OR and}
 * and       = not {AND not}
 * not       = NOT not | predicate
 * predicate = sum [relation sum | [NOT] BETWEEN sum AND sum | [NOT] IN (literal {, literal})
 *                  | [NOT] LIKE string [ESCAPE string] | IS [NOT] NULL]
 * sum       = product {(+ | -) product}
 * product   = unary {(* | /) unary}
 * unary     = (+ | -) unary | path | literal | ( or )
 * </pre>
 */
public final class SelectorParser {
  /** A {@link Condition} or an {@link Operand}: brackets can hold either, so its use decides. */
  private record Node(Object tree, int start) {}

  private final SelectorLexer lexer;
  private Token token;
  private int depth;

  private SelectorParser(String text) {
    lexer = new SelectorLexer(text);
    token = lexer.next();
  }

  /** Throws {@link IllegalArgumentException} with the column of the first mistake. */
  public static Condition parse(String text) {
    Complexity.checkLength(text.length());
    SelectorParser parser = new SelectorParser(text);
    Node node = parser.or();
    if (parser.token.kind() != Kind.END) {
      throw parser.expected("an operator, AND, OR or the end");
    }
    return parser.condition(node);
  }

  private Node or() {
    return junction("OR", this::and);
  }

  private Node and() {
    return junction("AND", this::not);
  }

  private Node junction(String keyword, Supplier<Node> member) {
    Node first = member.get();
    if (!at(keyword)) {
      return first;
    }
    List<Condition> members = new ArrayList<>(List.of(condition(first)));
    while (accept(keyword)) {
      members.add(condition(member.get()));
    }
    return new Node(Junction.of(keyword.equals("AND"), members), first.start);
  }

  private Node not() {
    int start = token.start();
    return accept("NOT")
        ? new Node(new Condition.Not(condition(nested(start, this::not))), start)
        : predicate();
  }

  private Node predicate() {
    Node left = sum();
    Condition result = comparison(left);
    if (result == null) {
      result = accept("IS") ? nullTest(left) : rangeOrMatch(left);
    }
    return result == null ? left : new Node(result, left.start);
  }

  private @Nullable Condition comparison(Node left) {
    for (Relation relation : Relation.values()) {
      if (accept(relation.symbol)) {
        Node right = sum();
        if (relation.isOrdering()) {
          return Comparison.of(numeric(left), relation, numeric(right));
        }
        if (left.tree instanceof Condition || right.tree instanceof Condition) {
          return new Equivalence(condition(left), relation == Relation.EQ, condition(right));
        }
        return Comparison.of((Operand) left.tree, relation, (Operand) right.tree);
      }
    }
    return null;
  }

  private Condition nullTest(Node left) {
    boolean negated = accept("NOT");
    expect("NULL");
    Condition exists = new Condition.Exists(path(left, "IS NULL"));
    return negated ? exists : new Condition.Not(exists);
  }

  private @Nullable Condition rangeOrMatch(Node left) {
    boolean negated = accept("NOT");
    if (accept("BETWEEN")) {
      Operand value = numeric(left);
      Operand low = numeric(sum());
      expect("AND");
      Operand high = numeric(sum());
      return negated
          ? Comparison.notBetween(value, low, high)
          : Comparison.between(value, low, high);
    }
    Condition match =
        accept("IN") ? in(path(left, "IN")) : accept("LIKE") ? like(path(left, "LIKE")) : null;
    if (!negated) {
      return match;
    }
    if (match == null) {
      throw expected("BETWEEN, IN or LIKE after NOT");
    }
    return new Condition.Not(match);
  }

  private Condition in(PartPath path) {
    expect("(");
    List<Object> operands = new ArrayList<>();
    do {
      Node node = unary();
      if (!(node.tree instanceof Operand.Literal literal)) {
        throw lexer.error(node.start, "IN takes constants; text goes in 'single quotes'");
      }
      operands.add(literal.value());
    } while (accept(","));
    expect(")");
    return new InCondition(path, operands);
  }

  private Condition like(PartPath path) {
    int start = token.start();
    String pattern = string("a pattern in 'single quotes'");
    int escape = LikeCondition.NO_ESCAPE;
    if (accept("ESCAPE")) {
      int escapeStart = token.start();
      String text = string("an escape character in 'single quotes'");
      if (text.codePointCount(0, text.length()) != 1) {
        throw lexer.error(escapeStart, "ESCAPE takes exactly one character");
      }
      escape = text.codePointAt(0);
    }
    try {
      return new LikeCondition(path, pattern, escape);
    } catch (IllegalArgumentException e) {
      throw lexer.error(start, String.valueOf(e.getMessage()));
    }
  }

  private Node sum() {
    return arithmetic("+", "-", this::product);
  }

  private Node product() {
    return arithmetic("*", "/", this::unary);
  }

  private Node arithmetic(String one, String other, Supplier<Node> operand) {
    Node first = operand.get();
    if (!at(one) && !at(other)) {
      return first;
    }
    List<Operand> operands = new ArrayList<>(List.of(numeric(first)));
    StringBuilder operators = new StringBuilder();
    while (at(one) || at(other)) {
      operators.append(advance().value());
      operands.add(numeric(operand.get()));
    }
    return new Node(new Operand.Arithmetic(operands, operators.toString()), first.start);
  }

  private Node unary() {
    int start = token.start();
    if (at("+") || at("-")) {
      String sign = advance().value().toString();
      return new Node(signed(sign, numeric(nested(start, this::unary))), start);
    }
    if (accept("(")) {
      Node inner = nested(start, this::or);
      expect(")");
      return new Node(inner.tree, start);
    }
    if (token.kind() == Kind.PATH) {
      return new Node(new Operand.Reference((PartPath) advance().value()), start);
    }
    if (token.kind() == Kind.LITERAL) {
      return new Node(new Operand.Literal(advance().value()), start);
    }
    throw at("NULL")
        ? lexer.error(start, "nothing equals NULL; write IS NULL or IS NOT NULL")
        : expected("a name, a constant or '('");
  }

  private static Operand signed(String sign, Operand operand) {
    if (operand instanceof Operand.Literal literal && literal.value() instanceof Number number) {
      return sign.equals("+")
          ? literal
          : new Operand.Literal(SelectorLexer.simplest(Numbers.decimal(number).negate()));
    }
    return new Operand.Arithmetic(List.of(new Operand.Literal(0L), operand), sign);
  }

  private Node nested(int start, Supplier<Node> inner) {
    if (++depth > Complexity.MAX_DEPTH) {
      throw lexer.error(
          start, "a filter has at most " + Complexity.MAX_DEPTH + " levels of nesting; flatten it");
    }
    Node node = inner.get();
    depth--;
    return node;
  }

  private Condition condition(Node node) {
    if (node.tree instanceof Condition condition) {
      return condition;
    }
    if (node.tree instanceof Operand.Reference reference) {
      return new Condition.Compare(reference.path(), Relation.EQ, true);
    }
    if (node.tree instanceof Operand.Literal literal && literal.value() instanceof Boolean value) {
      return new Condition.Constant(value);
    }
    throw lexer.error(node.start, "this is a value, not a condition; compare it with something");
  }

  private Operand numeric(Node node) {
    if (node.tree instanceof Operand operand
        && !(operand instanceof Operand.Literal literal && !(literal.value() instanceof Number))) {
      return operand;
    }
    throw lexer.error(
        node.start, "expected a number; text and truth values can only be compared with = and <>");
  }

  private PartPath path(Node node, String operator) {
    if (node.tree instanceof Operand.Reference reference) {
      return reference.path();
    }
    throw lexer.error(node.start, operator + " needs a part's name on its left");
  }

  private String string(String what) {
    if (token.kind() != Kind.LITERAL || !(token.value() instanceof String text)) {
      throw expected(what);
    }
    advance();
    return text;
  }

  private boolean at(String symbol) {
    return token.kind() == Kind.SYMBOL && token.value().equals(symbol);
  }

  private boolean accept(String symbol) {
    boolean found = at(symbol);
    if (found) {
      advance();
    }
    return found;
  }

  private void expect(String symbol) {
    if (!accept(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  private Token advance() {
    Token taken = token;
    token = lexer.next();
    return taken;
  }

  private IllegalArgumentException expected(String what) {
    return lexer.error(
        token.start(),
        "expected " + what + (token.kind() == Kind.END ? ", but the selector ends" : ""));
  }
}
