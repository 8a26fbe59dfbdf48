package io.defcon.internal.filter;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A condition as a run of values, root first. Its text would not do, since an operand can be any
 * value.
 */
public final class FlatConditions {
  private FlatConditions() {}

  /** Writes one. */
  public static void write(Condition condition, Consumer<Object> out) {
    if (condition instanceof Junction junction) {
      out.accept(junction.all ? "AND" : "OR");
      out.accept(junction.members.length);
      Stream.of(junction.members).forEach(member -> write(member, out));
    } else if (condition instanceof Condition.Not not) {
      out.accept("NOT");
      write(not.inner(), out);
    } else if (condition instanceof Condition.Compare compare) {
      begin(compare.relation().name(), compare.path(), out);
      out.accept(compare.operand());
    } else if (condition instanceof Condition.Exists exists) {
      begin("EXISTS", exists.path(), out);
    } else if (condition instanceof InCondition in) {
      begin("IN", in.path(), out);
      out.accept(in.operands.size());
      in.operands.forEach(out);
    } else {
      // Every other kind has only operands that a selector can spell.
      out.accept("TEXT");
      out.accept(condition.toString());
    }
  }

  private static void begin(String kind, PartPath path, Consumer<Object> out) {
    out.accept(kind);
    out.accept(path.head());
    out.accept(path.keys());
  }

  /** Reads one from frozen values, within the caps of {@link Complexity}. */
  public static Condition read(Supplier<Object> in) {
    return read(in, 1);
  }

  private static Condition read(Supplier<Object> in, int level) {
    Complexity.checkDepth(level);
    String kind = (String) in.get();
    return Complexity.checked(
        switch (kind) {
          case "AND", "OR" -> Junction.of(kind.equals("AND"), members(in, level));
          case "NOT" -> new Condition.Not(read(in, level + 1));
          case "EXISTS" -> new Condition.Exists(path(in));
          case "IN" -> new InCondition(path(in), operands(in));
          case "TEXT" -> SelectorParser.parse((String) in.get());
          default ->
              new Condition.Compare(
                  path(in), Relation.valueOf(kind), Complexity.checkedOperand(in.get()));
        });
  }

  private static List<Condition> members(Supplier<Object> in, int level) {
    int count = (Integer) in.get();
    List<Condition> members = new ArrayList<>();
    int terms = 0;
    do {
      Condition member = read(in, level + 1);
      terms += member.terms();
      Complexity.checkTerms(terms);
      members.add(member);
    } while (members.size() < count);
    return members;
  }

  private static List<Object> operands(Supplier<Object> in) {
    int count = (Integer) in.get();
    Complexity.checkTerms(count);
    return Stream.generate(in).limit(count).map(Complexity::checkedOperand).toList();
  }

  private static PartPath path(Supplier<Object> in) {
    List<String> segments = new ArrayList<>(List.of((String) in.get()));
    long length = segments.get(0).length();
    for (Object key : (List<?>) in.get()) {
      segments.add((String) key);
      length += 1 + ((String) key).length();
    }
    Complexity.checkLength(length);
    return PartPath.of(segments);
  }
}
