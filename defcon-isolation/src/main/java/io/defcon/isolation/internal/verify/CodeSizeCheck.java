package io.defcon.isolation.internal.verify;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.tree.ClassNode;

/** Refuses code that is small on disk, but would take minutes or the host's heap to check. */
final class CodeSizeCheck {
  static final int MAX_CLASS_FILE_MEBIBYTES = 2;

  private static final int MAX_INSTRUCTIONS = 2_000_000;
  private static final int MAX_SUPERTYPES = 128;

  /** Finding a member is linear in its class, so the squares are added up. */
  private static final int MAX_MEMBERS = 10_000;

  private final ProblemList problems;
  private boolean exceeded;
  private long instructions;
  private long memberSquares;

  CodeSizeCheck(ProblemList problems) {
    this.problems = problems;
  }

  /** Counts one more class. False, with the reason noted, if that is too much. */
  boolean admit(ClassNode type) {
    long members = (long) type.methods.size() + type.fields.size();
    memberSquares += members * members;
    instructions += type.methods.stream().mapToLong(method -> method.instructions.size()).sum();
    if (instructions > MAX_INSTRUCTIONS) {
      problems.add(
          type,
          0,
          "with it the code has over " + MAX_INSTRUCTIONS + " instructions",
          "leave out what the unit does not use");
    } else if (memberSquares > (long) MAX_MEMBERS * MAX_MEMBERS) {
      problems.add(
          type,
          0,
          "the classes are too large (one alone may have " + MAX_MEMBERS + " members)",
          "split the largest");
    } else {
      return true;
    }
    exceeded = true;
    return false;
  }

  boolean isExceeded() {
    return exceeded;
  }

  /** Notes the first class that inherits from itself, or from too many. */
  void checkHierarchies(Map<String, ClassNode> classes) {
    for (ClassNode type : classes.values()) {
      Set<String> above = new HashSet<>();
      Deque<String> open = new ArrayDeque<>(ClassPool.parents(type).toList());
      for (String name = open.poll();
          name != null && above.size() <= MAX_SUPERTYPES;
          name = open.poll()) {
        if (above.add(name) && classes.containsKey(name)) {
          ClassPool.parents(classes.get(name)).forEach(open::add);
        }
      }
      if (above.contains(type.name) || above.size() > MAX_SUPERTYPES) {
        problems.add(
            type,
            0,
            "it inherits from itself, or from over " + MAX_SUPERTYPES + " types",
            "flatten the hierarchy");
        exceeded = true;
        return;
      }
    }
  }
}
