package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.EnumRule;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Turns static initialisers into ordinary methods, so that they can run for each instance. */
final class Initialisers {
  private Initialisers() {}

  /** Changes the class in place. A shared enum keeps the part that makes its constants. */
  static void extract(ClassNode type, EnumRule enums) {
    MethodNode original = ClassPool.method(type, new Member(type.name, "<clinit>", "()V"));
    if (original == null || (enums.isEnum(type.name) && !enums.areShared())) {
      return;
    }
    FieldInsnNode end = enums.endOfConstants(type.name);
    if (end != null) {
      type.methods.add(split(original, end));
      if (Stream.of(original.instructions.toArray())
          .allMatch(step -> step.getOpcode() < 0 || step.getOpcode() == Opcodes.RETURN)) {
        type.methods.remove(original);
      }
    }
    original.name = StaticHolder.INITIALISER;
    original.access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC;
  }

  private static MethodNode split(MethodNode original, FieldInsnNode end) {
    MethodNode first = new MethodNode(Opcodes.ACC_STATIC, "<clinit>", "()V", null, null);
    original.localVariables = null;
    while (first.instructions.getLast() != end) {
      AbstractInsnNode step = original.instructions.getFirst();
      original.instructions.remove(step);
      first.instructions.add(step);
    }
    first.visitInsn(Opcodes.RETURN);
    return first;
  }
}
