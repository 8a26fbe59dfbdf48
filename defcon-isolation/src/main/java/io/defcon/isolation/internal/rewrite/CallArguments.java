package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import java.util.Collections;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Passes arguments of a call through static methods first. */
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
        again.add(CallInterception.call(filter));
      }
    }
    before.add(again);
    method.instructions.insertBefore(call, before);
  }

  /** A method that the sandbox has written does not say how many it uses. */
  static int firstFreeLocal(MethodNode method) {
    return Math.max(method.maxLocals, Type.getArgumentsAndReturnSizes(method.desc) >> 2);
  }
}
