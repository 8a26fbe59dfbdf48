package io.defcon.isolation.internal.verify;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * One thing that code may not do.
 *
 * @param type the class
 * @param line the source line, or 0
 * @param method the method, or null if it is the class's declaration that is at fault
 * @param at the instruction or try block, or null if it is the method's declaration
 * @param reason what is wrong
 * @param instead what to do about it
 */
public record Violation(
    ClassNode type,
    int line,
    @Nullable MethodNode method,
    @Nullable Object at,
    String reason,
    String instead) {
  /** Notes it as one line. */
  public void addTo(ProblemList problems) {
    problems.add(type, line, reason, instead);
  }
}
