package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.verify.Instructions;
import io.defcon.isolation.internal.verify.Judge;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns every form of an intercepted use, and every lock, into a plain call to {@link CallSites}.
 * Monitors go altogether: an instance runs on one thread at a time, and a lock on its own class
 * would be shared with the jar's other instances.
 */
public final class Normaliser {
  private final Judge judge;
  private final CallSites sites;

  /** Makes one for a verified jar. */
  public Normaliser(Judge judge, CallSites sites) {
    this.judge = judge;
    this.sites = sites;
  }

  /** Changes the class in place. */
  public void normalise(ClassNode type) {
    for (MethodNode method : type.methods) {
      method.access &= ~Opcodes.ACC_SYNCHRONIZED;
      for (AbstractInsnNode step : method.instructions.toArray()) {
        if (step.getOpcode() == Opcodes.MONITORENTER) {
          method.instructions.set(step, call(CallSites.LOCK));
        } else if (step.getOpcode() == Opcodes.MONITOREXIT) {
          method.instructions.set(step, new InsnNode(Opcodes.POP));
        } else if (step instanceof InvokeDynamicInsnNode lambda && Instructions.isLambda(lambda)) {
          redirectReference(lambda);
        } else {
          redirect(method.instructions, step);
        }
      }
    }
  }

  private void redirect(InsnList code, AbstractInsnNode step) {
    Member site = siteFor(Instructions.reference(step));
    if (site == null) {
      return;
    }
    if (step.getOpcode() == Opcodes.INVOKESPECIAL) {
      code.remove(step.getPrevious().getPrevious());
      code.remove(step.getPrevious());
    }
    code.set(step, call(site));
  }

  private void redirectReference(InvokeDynamicInsnNode lambda) {
    Member site = siteFor(Instructions.reference((Handle) lambda.bsmArgs[1]));
    if (site == null) {
      return;
    }
    lambda.bsmArgs[1] =
        new Handle(Opcodes.H_INVOKESTATIC, site.owner(), site.name(), site.descriptor(), false);
    // A bound receiver becomes an argument, whose type must now match exactly.
    Type[] captured = Type.getArgumentTypes(lambda.desc);
    if (captured.length > 0) {
      captured[0] = Type.getArgumentTypes(site.descriptor())[0];
      lambda.desc = Type.getMethodDescriptor(Type.getReturnType(lambda.desc), captured);
    }
  }

  private @Nullable Member siteFor(@Nullable Member reference) {
    if (reference == null) {
      return null;
    }
    Judge.Ruling ruling = judge.rule(reference);
    return ruling.verdict().kind() == Verdict.Kind.INTERCEPT
        ? sites.siteOf(ruling.declared())
        : null;
  }

  static MethodInsnNode call(Member method) {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, method.owner(), method.name(), method.descriptor(), false);
  }
}
