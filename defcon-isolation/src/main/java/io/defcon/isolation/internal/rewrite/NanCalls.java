package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.Nans;
import io.defcon.isolation.internal.verify.Instructions;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Puts {@link Nans} in the way of every call that shows a NaN's bits. */
final class NanCalls {
  private static final String NANS = Type.getInternalName(Nans.class);
  private static final String BUFFER = "java/nio/Buffer";

  /** Each shows the bits of its last argument. */
  private static final Pattern SHOWS_BITS =
      Pattern.compile(
          "java/lang/((Double|Float)\\.(\\w+ToRaw\\w+|floatToFloat16)|(Strict)?Math\\.copySign)"
              + "|java/nio/(ByteBuffer\\.put(Double|Float)|(Double|Float)Buffer\\.put)");

  private NanCalls() {}

  /** Takes an instruction, and the member of the JDK that it leads to. */
  static void add(MethodNode method, AbstractInsnNode step, Member called) {
    if (!SHOWS_BITS.matcher(called.owner() + "." + called.name()).matches()) {
      return;
    }
    Type[] types = Type.getArgumentTypes(called.descriptor());
    String last = types[types.length - 1].getDescriptor();
    if (last.equals("D") || last.equals("F")) {
      method.instructions.insertBefore(step, call("usual", "(" + last + ")" + last));
    } else {
      followBulkPut(method, step, types);
    }
  }

  /** The arguments wait in locals, from where what was written can be told afterwards. */
  private static void followBulkPut(MethodNode method, AbstractInsnNode step, Type[] types) {
    int first = CallArguments.firstFreeLocal(method);
    int position = first + types.length;
    CallArguments.beneath(
        method,
        step,
        types,
        new InsnNode(Opcodes.DUP),
        new MethodInsnNode(Opcodes.INVOKEVIRTUAL, BUFFER, "position", "()I"),
        new VarInsnNode(Opcodes.ISTORE, position));

    InsnList after = new InsnList();
    after.add(new InsnNode(Opcodes.DUP)); // The call returns the buffer.
    if (!types[0].equals(Type.INT_TYPE)) {
      after.add(new VarInsnNode(Opcodes.ILOAD, position));
      after.add(call("afterPut", "(L" + BUFFER + ";I)V"));
    } else {
      Type last = types[types.length - 1];
      after.add(new VarInsnNode(Opcodes.ILOAD, first));
      after.add(new VarInsnNode(last.getOpcode(Opcodes.ILOAD), position - 1));
      after.add(
          call(
              "afterPutAt",
              "(L"
                  + BUFFER
                  + ";I"
                  + (last.equals(Type.INT_TYPE) ? "I" : "Ljava/lang/Object;")
                  + ")V"));
    }

    method.instructions.insert(step, after);
  }

  private static MethodInsnNode call(String name, String descriptor) {
    return Instructions.call(new Member(NANS, name, descriptor));
  }
}
