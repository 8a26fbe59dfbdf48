package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.CallbackMeter;
import io.defcon.isolation.internal.verify.Instructions;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Checks the size of an array, or of a JDK object's capacity, before it is allocated. */
final class SizeChecks {
  private static final Member ALLOCATE = Metering.meter("allocate", "(JI)V");
  private static final Member EXPECT = Metering.meter("expect", "(JI)V");
  private static final Member TIMES = Metering.meter("times", "(JI)J");
  private static final int REFERENCE_BYTES = 4;

  /** The element types of NEWARRAY, from its first operand on. */
  private static final String PRIMITIVES = "ZCFDBSIJ";

  /** Methods of java.lang, java.util, java.io and java.nio whose last argument is a capacity. */
  private static final Set<String> SIZED =
      Set.of("ensureCapacity", "setLength", "setSize", "allocate", "copyOf");

  private static final Pattern SIZED_CONSTRUCTORS =
      Pattern.compile(
          "java/(lang/StringB.*|io/(ByteArrayOutputStream|CharArrayWriter|StringWriter)|util/(concurrent/)?\\w*(List|Deque|Queue|Map|HashSet|Vector|table)|util/concurrent/atomic/\\w+Array)");

  private SizeChecks() {}

  /** Adds a check before the instruction, if it needs one. */
  static void add(MethodNode method, AbstractInsnNode step) {
    if (step instanceof MultiANewArrayInsnNode array) {
      addForDimensions(method, array);
    } else if (Instructions.isSmallNumber(step.getPrevious(), CallbackMeter.SMALL_ARRAY)) {
      return;
    } else if (step.getOpcode() == Opcodes.NEWARRAY) {
      add(
          method,
          step,
          ALLOCATE,
          bytes(PRIMITIVES.charAt(((IntInsnNode) step).operand - Opcodes.T_BOOLEAN)));
    } else if (step.getOpcode() == Opcodes.ANEWARRAY) {
      add(method, step, ALLOCATE, REFERENCE_BYTES);
    } else if (step instanceof MethodInsnNode call && isSized(call)) {
      add(
          method,
          step,
          EXPECT,
          call.desc.startsWith("([")
              ? bytes(call.desc.charAt(2))
              : call.owner.startsWith("java/util/") ? REFERENCE_BYTES : 1);
    }
  }

  private static boolean isSized(MethodInsnNode call) {
    return call.name.equals("<init>")
        ? call.desc.equals("(I)V") && SIZED_CONSTRUCTORS.matcher(call.owner).matches()
        : SIZED.contains(call.name)
            && call.owner.startsWith("java/")
            && call.desc.matches("\\((\\[(L[^;]+;|.))?I\\).*");
  }

  private static void add(MethodNode method, AbstractInsnNode step, Member check, int bytes) {
    InsnList code = new InsnList();
    code.add(new InsnNode(Opcodes.DUP));
    code.add(new InsnNode(Opcodes.I2L));
    code.add(new IntInsnNode(Opcodes.BIPUSH, bytes));
    code.add(Instructions.call(check));
    method.instructions.insertBefore(step, code);
  }

  private static void addForDimensions(MethodNode method, MultiANewArrayInsnNode array) {
    InsnList code = new InsnList();
    for (int i = array.dims - 1; i >= 0; i--) {
      code.add(new VarInsnNode(Opcodes.ISTORE, method.maxLocals + i));
    }
    code.add(new InsnNode(Opcodes.LCONST_1));
    for (int i = 0; i < array.dims; i++) {
      code.add(new VarInsnNode(Opcodes.ILOAD, method.maxLocals + i));
      code.add(Instructions.call(TIMES));
      if (i < array.dims - 1) {
        code.add(new InsnNode(Opcodes.DUP2));
        code.add(new IntInsnNode(Opcodes.BIPUSH, CallbackMeter.INNER_ARRAY_BYTES));
        code.add(Instructions.call(ALLOCATE));
      }
    }
    code.add(new IntInsnNode(Opcodes.BIPUSH, bytes(array.desc.charAt(array.dims))));
    code.add(Instructions.call(ALLOCATE));
    for (int i = 0; i < array.dims; i++) {
      code.add(new VarInsnNode(Opcodes.ILOAD, method.maxLocals + i));
    }
    method.instructions.insertBefore(array, code);
  }

  private static int bytes(char descriptor) {
    return switch (descriptor) {
      case 'Z', 'B' -> 1;
      case 'C', 'S' -> 2;
      case 'J', 'D' -> Long.BYTES;
      default -> REFERENCE_BYTES;
    };
  }
}
