package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.EnumRule;
import io.defcon.isolation.internal.verify.Instructions;
import io.defcon.isolation.internal.verify.ProblemList;
import io.defcon.isolation.internal.verify.ReferenceVerdicts;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/**
 * Reads the bytes that are about to be defined, and throws if the rewriting has missed anything.
 */
public final class OutputScan {
  private final ClassPool pool;
  private final ReferenceVerdicts references;
  private final CallSites sites;
  private final EnumRule enums;

  /** Takes what says which statics are meant to stay. */
  public OutputScan(ClassPool pool, ReferenceVerdicts references, CallSites sites, EnumRule enums) {
    this.pool = pool;
    this.references = references;
    this.sites = sites;
    this.enums = enums;
  }

  /** Scans one of the jar's own classes. */
  public void scan(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    for (FieldNode field : type.fields) {
      expect(
          !ClassPool.has(field.access, Opcodes.ACC_STATIC)
              || enums.staysStatic(new Member(type.name, field.name, field.desc)),
          type,
          "a static field");
    }
    for (MethodNode method : type.methods) {
      expect(
          enums.isEnum(type.name) || !method.name.equals("<clinit>"), type, "a static initialiser");
      expect(!ClassPool.has(method.access, Opcodes.ACC_SYNCHRONIZED), type, "a lock");
      expect(!ClassPool.has(method.access, Opcodes.ACC_NATIVE), type, "a native method");
      method.instructions.forEach(step -> scan(type, step));
      if (method.instructions.size() > 0 && !enums.runsAtLoad(type.name, method)) {
        scanMetering(type, method);
      }
    }
  }

  private void scan(ClassNode type, AbstractInsnNode step) {
    expect(step.getOpcode() != Opcodes.MONITORENTER, type, "a lock");
    Member reference =
        step instanceof InvokeDynamicInsnNode lambda && Instructions.isLambda(lambda)
            ? Instructions.reference((Handle) lambda.bsmArgs[1])
            : Instructions.reference(step);
    if (reference != null) {
      expect(
          isGenerated(reference)
              || references.rule(reference).verdict().kind() == Verdict.Kind.ALLOW,
          type,
          reference);
    }
  }

  /** The verifier has refused the jar's own uses of these. */
  private boolean isGenerated(Member reference) {
    return reference.owner().endsWith(StaticHolder.SUFFIX)
        || reference.owner().startsWith("io/defcon/isolation/internal/runtime/")
        || reference.equals(Metering.POLL)
        || sites.isSite(reference);
  }

  private void scanMetering(ClassNode type, MethodNode method) {
    InsnList code = method.instructions;
    expect(calls(code.getFirst(), Metering.POLL), type, "a method with no stop check");
    expect(
        !CallDepth.isCounted(method, pool) || calls(code.get(1), Metering.ENTER),
        type,
        "a method that is not counted");
    int lastCovered =
        method.tryCatchBlocks.stream().mapToInt(block -> code.indexOf(block.end)).max().orElse(0);
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      expect(
          code.indexOf(block.handler) >= lastCovered
              && (isStub(block.handler) || onlyRethrows(block.handler)),
          type,
          "a handler that could catch a stop");
    }
    // Every backward jump is checked, so from each check the code can only go forward.
    for (AbstractInsnNode step : code) {
      boolean back =
          Instructions.targets(step).stream()
              .anyMatch(target -> code.indexOf(target) < code.indexOf(step));
      expect(!back || isAfterCheck(step), type, "a loop with no stop check");
    }
  }

  private static boolean isStub(LabelNode handler) {
    AbstractInsnNode check = handler.getNext().getNext();
    return calls(check, Metering.CAUGHT) && calls(check.getNext(), Metering.FOR_HANDLER);
  }

  /** As ASM writes a stub that cannot be reached. */
  private static boolean onlyRethrows(LabelNode handler) {
    AbstractInsnNode step = handler;
    while (step != null && step.getOpcode() <= Opcodes.NOP) {
      step = step.getNext();
    }
    return step != null && step.getOpcode() == Opcodes.ATHROW;
  }

  /** A jump that is too far for its opcode is written as a short one round a long one. */
  private static boolean isAfterCheck(AbstractInsnNode jump) {
    AbstractInsnNode before =
        jump.getPrevious() instanceof JumpInsnNode shortJump
            ? shortJump.getPrevious()
            : jump.getPrevious();
    return calls(before, Metering.POLL);
  }

  private static boolean calls(@Nullable AbstractInsnNode step, Member method) {
    return step != null && method.equals(Instructions.reference(step));
  }

  private static void expect(boolean holds, ClassNode type, Object leftover) {
    if (!holds) {
      throw new IllegalStateException(ProblemList.dotted(type.name) + " still has " + leftover);
    }
  }
}
