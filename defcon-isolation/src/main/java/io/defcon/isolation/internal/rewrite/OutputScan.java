package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Instructions;
import io.defcon.isolation.internal.verify.Judge;
import io.defcon.isolation.internal.verify.Problems;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Reads the bytes that are about to be defined, and throws if the rewriting has missed anything.
 */
public final class OutputScan {
  private final Judge judge;
  private final CallSites sites;
  private final Set<String> keptReal;

  /** Takes the classes whose statics are meant to stay. */
  public OutputScan(Judge judge, CallSites sites, Set<String> keptReal) {
    this.judge = judge;
    this.sites = sites;
    this.keptReal = keptReal;
  }

  /** Scans one of the jar's own classes. */
  public void scan(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, ClassReader.SKIP_DEBUG);
    boolean real = keptReal.contains(type.name);
    for (FieldNode field : type.fields) {
      expect(real || !ClassPool.has(field.access, Opcodes.ACC_STATIC), type, "a static field");
    }
    for (MethodNode method : type.methods) {
      expect(real || !method.name.equals("<clinit>"), type, "a static initialiser");
      expect(!ClassPool.has(method.access, Opcodes.ACC_SYNCHRONIZED), type, "a lock");
      for (AbstractInsnNode step : method.instructions) {
        expect(step.getOpcode() != Opcodes.MONITORENTER, type, "a lock");
        Member reference =
            step instanceof InvokeDynamicInsnNode lambda && Instructions.isLambda(lambda)
                ? Instructions.reference((Handle) lambda.bsmArgs[1])
                : Instructions.reference(step);
        if (reference != null) {
          expect(isAllowed(reference), type, reference);
        }
      }
    }
  }

  private boolean isAllowed(Member reference) {
    return reference.owner().endsWith(StaticHolder.SUFFIX)
        || judge.rule(reference).verdict().kind() == Verdict.Kind.ALLOW
        || sites.isSite(reference);
  }

  private static void expect(boolean holds, ClassNode type, Object leftover) {
    if (!holds) {
      throw new IllegalStateException(Problems.dotted(type.name) + " still has " + leftover);
    }
  }
}
