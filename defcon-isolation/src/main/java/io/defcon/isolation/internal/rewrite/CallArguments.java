package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.Instructions;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Adds code that works on the arguments of a call, just before it. */
final class CallArguments {
  private CallArguments() {}

  /**
   * Takes the call's descriptor, and the method for each place that has one. That takes the
   * argument and gives what the call is to get.
   */
  static void filter(
      MethodNode method, AbstractInsnNode call, String descriptor, Map<Integer, Member> filters) {
    if (filters.isEmpty()) {
      return;
    }
    Type[] types = Type.getArgumentTypes(descriptor);
    int first = Collections.min(filters.keySet());
    int local = firstFreeLocal(method);
    InsnList before = new InsnList();
    InsnList again = new InsnList();
    for (int place = first; place < types.length; place++) {
      if (place > first) {
        before.insert(new VarInsnNode(types[place].getOpcode(Opcodes.ISTORE), local));
        again.add(new VarInsnNode(types[place].getOpcode(Opcodes.ILOAD), local));
        local += types[place].getSize();
      }
      Member filter = filters.get(place);
      if (filter != null) {
        again.add(Instructions.call(filter));
      }
    }
    before.add(again);
    method.instructions.insertBefore(call, before);
  }

  /**
   * Runs some code beneath the call's last arguments, each of which takes one slot. They wait in
   * the locals from {@link #firstFreeLocal} on.
   */
  static void beneath(
      MethodNode method, AbstractInsnNode call, Type[] types, AbstractInsnNode... steps) {
    InsnList code = new InsnList();
    Stream.of(steps).forEach(code::add);
    for (int i = 0; i < types.length; i++) {
      int local = firstFreeLocal(method) + i;
      code.insert(new VarInsnNode(types[i].getOpcode(Opcodes.ISTORE), local));
      code.add(new VarInsnNode(types[i].getOpcode(Opcodes.ILOAD), local));
    }
    method.instructions.insertBefore(call, code);
  }

  /** A method that the sandbox has written does not say how many it uses. */
  static int firstFreeLocal(MethodNode method) {
    return Math.max(method.maxLocals, Type.getArgumentsAndReturnSizes(method.desc) >> 2);
  }
}
