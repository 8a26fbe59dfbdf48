package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.runtime.Identities;
import io.defcon.isolation.internal.runtime.StoppableStreams;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Instructions;
import io.defcon.isolation.internal.verify.ReferenceVerdicts;
import java.util.Set;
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
 * Turns every intercepted use, and every lock, into a plain call to {@link CallSites}. Monitors go
 * altogether: an instance runs on one thread at a time, and a lock on its own class would be shared
 * with the jar's other instances.
 */
public final class CallInterception {
  private static final Member IDENTITY_HASH =
      new Member("java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I");

  private static final Member CLONE = new Member(ClassPool.OBJECT, "clone", "()Ljava/lang/Object;");

  /** Streams that could run for ever without calling the unit's code. */
  private static final Set<String> ENDLESS_SOURCES =
      Set.of(
          "ints",
          "longs",
          "doubles",
          "equiDoubles",
          "splits",
          "rngs",
          "datesUntil",
          "iterate",
          "generate");

  private final ClassPool pool;
  private final ReferenceVerdicts references;
  private final CallSites sites;

  /** Makes one for a verified jar that has its {@link MethodReferenceBridges}. */
  public CallInterception(ClassPool pool, ReferenceVerdicts references, CallSites sites) {
    this.pool = pool;
    this.references = references;
    this.sites = sites;
  }

  /** Changes the class in place. */
  public void add(ClassNode type) {
    for (MethodNode method : type.methods) {
      method.access &= ~Opcodes.ACC_SYNCHRONIZED;
      for (AbstractInsnNode step : method.instructions.toArray()) {
        if (step.getOpcode() == Opcodes.MONITORENTER) {
          method.instructions.set(step, Instructions.call(CallSites.LOCK));
        } else if (step.getOpcode() == Opcodes.MONITOREXIT) {
          method.instructions.set(step, new InsnNode(Opcodes.POP));
        } else if (step instanceof InvokeDynamicInsnNode site) {
          ObjectMethodCalls.add(method, site);
        } else {
          redirect(method, step);
        }
      }
    }
  }

  private void redirect(MethodNode method, AbstractInsnNode step) {
    InsnList code = method.instructions;
    Member reference = Instructions.reference(step);
    ReferenceVerdicts.Ruling ruling = reference == null ? null : references.rule(reference);
    // A method of the jar's own interface may be one that a class inherits from the JDK.
    if (ruling != null
        && (!pool.isOwn(ruling.declared().owner()) || step.getOpcode() == Opcodes.INVOKEINTERFACE)
        && ObjectMethodCalls.add(method, step, ruling.declared())) {
      return;
    } else if (ruling != null && ruling.declared().owner().startsWith("java/")) {
      ZoneNameCalls.add(method, step, ruling.declared());
      NanCalls.add(method, step, ruling.declared());
      followUp(code, step, ruling.declared());
      DateFormatClocks.add(method, step, ruling.declared());
    }
    if (ruling == null || ruling.verdict().kind() != Verdict.Kind.INTERCEPT) {
      return;
    }
    Member member = ruling.declared();
    if (step.getOpcode() != Opcodes.INVOKESPECIAL) {
      code.set(step, Instructions.call(sites.siteOf(member)));
    } else if (member.equals(Instructions.HASH_CODE)) {
      code.set(step, Instructions.call(sites.siteOf(IDENTITY_HASH)));
    } else if (Instructions.isPlainNew(step)) {
      code.remove(step.getPrevious().getPrevious());
      code.remove(step.getPrevious());
      code.set(step, Instructions.call(sites.siteOf(member)));
    } else if (member.equals(Instructions.NEW_RANDOM)) {
      // A subclass's super() takes its seed from a generator that the aspect has served.
      code.insertBefore(step, Instructions.call(sites.siteOf(member)));
      code.insertBefore(
          step, new MethodInsnNode(Opcodes.INVOKEVIRTUAL, member.owner(), "nextLong", "()J"));
      ((MethodInsnNode) step).desc = "(J)V";
    }
  }

  /** Adds what must be done with the result of a JDK call. */
  private static void followUp(InsnList code, AbstractInsnNode step, Member method) {
    if (ENDLESS_SOURCES.contains(method.name())
        && method.descriptor().contains(")Ljava/util/stream/")) {
      String stream = Type.getReturnType(method.descriptor()).getDescriptor();
      code.insert(
          step,
          Instructions.call(
              new Member(
                  Type.getInternalName(StoppableStreams.class),
                  "stoppable",
                  "(" + stream + ")" + stream)));
    } else if (method.equals(CLONE) && step.getOpcode() == Opcodes.INVOKESPECIAL) {
      code.insert(
          step,
          Instructions.call(
              new Member(
                  Type.getInternalName(Identities.class),
                  "cloned",
                  "(Ljava/lang/Object;)Ljava/lang/Object;")));
    }
  }
}
