package io.defcon.internal.filter;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** {@code IN}, by hash look-up. */
public final class InCondition implements Condition.OnPath {
  private final PartPath path;
  final List<Object> operands;
  private final Map<@Nullable Object, List<Object>> byKey = new HashMap<>();

  /** Takes frozen operands. */
  public InCondition(PartPath path, List<Object> operands) {
    this.path = path;
    this.operands = List.copyOf(operands);
    for (Object operand : operands) {
      byKey.computeIfAbsent(Relation.key(operand), key -> new ArrayList<>(1)).add(operand);
    }
  }

  @Override
  public boolean accepts(Object value) {
    for (Object operand : operandsWith(Relation.key(value))) {
      if (Relation.EQ.holds(value, operand)) {
        return true;
      }
    }
    return false;
  }

  List<Object> operandsWith(@Nullable Object key) {
    return byKey.getOrDefault(key, List.of());
  }

  @Override
  public PartPath path() {
    return path;
  }

  @Override
  public int terms() {
    return Math.max(1, operands.size());
  }

  @Override
  public String toString() {
    return operands.stream()
        .map(operand -> new Operand.Literal(operand).toString())
        .collect(Collectors.joining(", ", path + " IN (", ")"));
  }
}
