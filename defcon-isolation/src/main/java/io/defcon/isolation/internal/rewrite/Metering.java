package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.CallbackMeter;
import io.defcon.isolation.internal.runtime.ReusedExceptions;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Instructions;
import io.defcon.isolation.woven.Poll;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Makes one method stoppable, and counts its frame. */
public final class Metering {
  static final Member POLL = new Member(Type.getInternalName(Poll.class), "poll", "()V");
  static final Member ENTER = meter("enter", "()V");
  static final Member CAUGHT = meter("caught", "(Ljava/lang/Throwable;)V");
  static final Member FOR_HANDLER =
      new Member(
          Type.getInternalName(ReusedExceptions.class),
          "forHandler",
          "(Ljava/lang/Throwable;)Ljava/lang/Throwable;");
  private static final Member LEAVE = meter("leave", "()V");

  /** A handler, and the class that it catches unless that is any. */
  private record Catch(LabelNode handler, @Nullable String type) {}

  private Metering() {}

  static Member meter(String name, String descriptor) {
    return new Member(Type.getInternalName(CallbackMeter.class), name, descriptor);
  }

  /** Changes the method in place. */
  public static void add(MethodNode method, ClassPool pool) {
    InsnList code = method.instructions;
    if (code.size() == 0) {
      return;
    }
    boolean counted = CallDepth.isCounted(method, pool);
    Set<LabelNode> passed = new HashSet<>();
    for (AbstractInsnNode step : code.toArray()) {
      if (step instanceof LabelNode label) {
        passed.add(label);
      } else if (Instructions.targets(step).stream().anyMatch(passed::contains)) {
        code.insertBefore(step, Instructions.call(POLL));
      } else if (counted
          && step.getOpcode() >= Opcodes.IRETURN
          && step.getOpcode() <= Opcodes.RETURN) {
        code.insertBefore(step, Instructions.call(LEAVE));
      } else {
        SizeChecks.add(method, step);
        StackChecks.add(method, step);
      }
    }
    if (counted) {
      code.insert(Instructions.call(ENTER));
    }
    code.insert(Instructions.call(POLL));
    addStubs(method);
  }

  /** The stubs come after every try block, so that no handler can catch what one rethrows. */
  private static void addStubs(MethodNode method) {
    Map<Catch, LabelNode> stubs = new HashMap<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      block.handler =
          stubs.computeIfAbsent(
              new Catch(block.handler, block.type), target -> addStub(method.instructions, target));
    }
  }

  private static LabelNode addStub(InsnList code, Catch target) {
    LabelNode stub = new LabelNode();
    code.add(stub);
    code.add(new InsnNode(Opcodes.DUP));
    code.add(Instructions.call(CAUGHT));
    code.add(Instructions.call(FOR_HANDLER));
    if (target.type != null) {
      code.add(new TypeInsnNode(Opcodes.CHECKCAST, target.type));
    }
    code.add(Instructions.call(POLL));
    code.add(new JumpInsnNode(Opcodes.GOTO, target.handler));
    return stub;
  }
}
