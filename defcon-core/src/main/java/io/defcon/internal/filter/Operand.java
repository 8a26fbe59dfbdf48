package io.defcon.internal.filter;

import io.defcon.internal.value.Numbers;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One side of a {@link Comparison}. */
interface Operand {
  /** The result of arithmetic on something that is not a finite number. It equals nothing. */
  Object NOT_A_NUMBER = Double.NaN;

  /** The value, given one version for each path; null if it is unknown. */
  @Nullable Object evaluate(Map<PartPath, Object> versions);

  default void forEachPath(Consumer<PartPath> action) {}

  default int terms() {
    return 1;
  }

  /** A constant. */
  record Literal(Object value) implements Operand {
    @Override
    public Object evaluate(Map<PartPath, Object> versions) {
      return value;
    }

    @Override
    public String toString() {
      if (Relation.asText(value) instanceof String text) {
        return "'" + text.replace("'", "''") + "'";
      }
      return value instanceof Boolean
          ? value.toString().toUpperCase(Locale.ROOT)
          : value.toString();
    }
  }

  /** The value at a path. */
  record Reference(PartPath path) implements Operand {
    @Override
    public @Nullable Object evaluate(Map<PartPath, Object> versions) {
      return versions.get(path);
    }

    @Override
    public void forEachPath(Consumer<PartPath> action) {
      action.accept(path);
    }

    @Override
    public String toString() {
      return path.toString();
    }
  }

  /**
   * Operators of one precedence, applied from the left in decimal arithmetic of 34 digits.
   *
   * @param operators one of {@code + - * /} between each two operands
   */
  record Arithmetic(List<Operand> operands, String operators) implements Operand {
    @Override
    public @Nullable Object evaluate(Map<PartPath, Object> versions) {
      Object result = operands.get(0).evaluate(versions);
      for (int i = 1; i < operands.size() && result != null; i++) {
        Object next = operands.get(i).evaluate(versions);
        result = next == null ? null : apply(result, operators.charAt(i - 1), next);
      }
      return result;
    }

    private static @Nullable Object apply(Object left, char operator, Object right) {
      if (!(left instanceof Number a && Numbers.isFinite(a))
          || !(right instanceof Number b && Numbers.isFinite(b))) {
        return NOT_A_NUMBER;
      }
      BigDecimal x = Numbers.decimal(a);
      BigDecimal y = Numbers.decimal(b);
      try {
        return switch (operator) {
          case '+' -> x.add(y, MathContext.DECIMAL128);
          case '-' -> x.subtract(y, MathContext.DECIMAL128);
          case '*' -> x.multiply(y, MathContext.DECIMAL128);
          default -> x.divide(y, MathContext.DECIMAL128);
        };
      } catch (ArithmeticException e) {
        return null; // Division by zero, or an exponent out of range.
      }
    }

    @Override
    public void forEachPath(Consumer<PartPath> action) {
      operands.forEach(operand -> operand.forEachPath(action));
    }

    @Override
    public int terms() {
      return operands.stream().mapToInt(Operand::terms).sum();
    }

    @Override
    public String toString() {
      StringBuilder text = new StringBuilder("(").append(operands.get(0));
      for (int i = 1; i < operands.size(); i++) {
        text.append(' ').append(operators.charAt(i - 1)).append(' ').append(operands.get(i));
      }
      return text.append(')').toString();
    }
  }
}
