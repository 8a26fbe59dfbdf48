package io.defcon.isolation.internal.rewrite;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.sandbox.SafeText;
import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.Denials;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Instructions;
import io.defcon.isolation.internal.verify.ProblemList;
import io.defcon.isolation.internal.verify.Violation;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Makes a library's denied references throw when they are reached. Most libraries name something
 * that is denied, in code that their users never run.
 */
public final class LibraryDenials {
  private static final String DENIALS = Type.getInternalName(Denials.class);

  private LibraryDenials() {}

  /** Changes the code in place, given a violation in a method. False if it is harmless as it is. */
  public static boolean defuse(Violation violation, ClassPool pool) {
    MethodNode method = requireNonNull(violation.method());
    InsnList code = method.instructions;
    if (violation.at() instanceof TryCatchBlockNode block) {
      return pool.find(block.type) == null && method.tryCatchBlocks.remove(block);
    }
    if (!(violation.at() instanceof AbstractInsnNode step)) {
      method.access &= ~Opcodes.ACC_NATIVE;
      code.add(thrower(violation, null));
      return true;
    }
    if (step instanceof TypeInsnNode typed
        && step.getOpcode() != Opcodes.NEW
        && pool.find(typed.desc) != null) {
      return false; // Testing for a class neither makes nor initialises it.
    }
    if (step instanceof LdcInsnNode literal
        && literal.cst instanceof Type named
        && named.getSort() == Type.OBJECT) {
      ClassNode type = pool.find(named.getInternalName());
      if (type != null && !ClassPool.has(type.access, Opcodes.ACC_ENUM)) {
        return false; // Nor does its literal, though an enum's would lead to its constants.
      }
    }
    if (step.getOpcode() == Opcodes.INSTANCEOF && !((TypeInsnNode) step).desc.startsWith("[")) {
      code.insertBefore(step, new InsnNode(Opcodes.POP));
      code.set(step, new InsnNode(Opcodes.ICONST_0));
      return false;
    }
    // One instruction can have several violations, and is gone after the first.
    if (step.getNext() != null || step.getPrevious() != null || code.getFirst() == step) {
      code.insertBefore(step, thrower(violation, Instructions.reference(step)));
      code.remove(step);
    }
    return true;
  }

  private static InsnList thrower(Violation violation, @Nullable Member member) {
    String factory =
        switch (String.valueOf(member)) {
          case "java.lang.Class.forName" -> "noClass";
          case "java.util.ResourceBundle.getBundle" -> "noResource";
          default -> "denied";
        };
    InsnList code = new InsnList();
    code.add(
        new LdcInsnNode(
            SafeText.clip(
                "The library class "
                    + ProblemList.dotted(violation.type().name)
                    + ": "
                    + violation.reason())));
    code.add(
        new MethodInsnNode(
            Opcodes.INVOKESTATIC, DENIALS, factory, "(Ljava/lang/String;)Ljava/lang/Throwable;"));
    code.add(new InsnNode(Opcodes.ATHROW));
    return code;
  }
}
