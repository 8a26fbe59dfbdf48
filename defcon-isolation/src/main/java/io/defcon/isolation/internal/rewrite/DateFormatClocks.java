package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.Calendars;
import io.defcon.isolation.internal.verify.Instructions;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Sets each new date format to the unit's clock. The JDK notes the real time in one, to the
 * millisecond, to count two-digit years from.
 */
final class DateFormatClocks {
  private static final String CALENDARS = Type.getInternalName(Calendars.class);
  private static final String MESSAGE_FORMAT = "java/text/MessageFormat";
  private static final Member ADJUST = new Member(CALENDARS, "adjust", "(Ljava/text/Format;)V");
  private static final Member APPLY_PATTERN =
      new Member(CALENDARS, "applyPattern", "(Ljava/text/MessageFormat;Ljava/lang/String;)V");

  private DateFormatClocks() {}

  /** Takes an instruction, and the member of the JDK that it leads to. */
  static void add(MethodNode method, AbstractInsnNode step, Member called) {
    InsnList code = method.instructions;
    boolean message = called.owner().equals(MESSAGE_FORMAT);
    if (called.name().equals("<init>")
        && (message || called.owner().equals("java/text/SimpleDateFormat"))) {
      // Only compilers leave the new object on the stack.
      CallArguments.beneath(
          method, step, Type.getArgumentTypes(called.descriptor()), new InsnNode(Opcodes.DUP));
      code.insert(step, Instructions.call(ADJUST));
    } else if (called.owner().equals("java/text/DateFormat")
        && called.name().endsWith("Instance")) {
      code.insert(step, Instructions.call(ADJUST));
      code.insert(step, new InsnNode(Opcodes.DUP));
    } else if (message && called.name().equals("applyPattern")) {
      code.set(step, Instructions.call(APPLY_PATTERN));
    }
  }
}
