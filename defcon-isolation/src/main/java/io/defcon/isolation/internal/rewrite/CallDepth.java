package io.defcon.isolation.internal.rewrite;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.UnitContext;
import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.ClassPool;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Decides which methods count their frames. Those at the end of a chain of calls need not, and most
 * short handlers are such.
 *
 * <p>The count makes an ordinary recursion fail at a fixed depth. Safety does not rest on it: one
 * that goes round it, as through the JDK, overflows the stack and fails its unit all the same.
 */
final class CallDepth {
  /** Their methods run a unit's code only to copy a collection of its own. */
  private static final Set<String> RUNTIME =
      Stream.of(Event.class, UnitContext.class, Label.class)
          .map(Type::getInternalName)
          .collect(Collectors.toUnmodifiableSet());

  private CallDepth() {}

  static boolean isCounted(MethodNode method, ClassPool pool) {
    return !callsOnly(method, call -> isBuiltIn(call) || callsLeaf(call, pool));
  }

  private static boolean callsOnly(MethodNode method, Predicate<MethodInsnNode> allowed) {
    for (AbstractInsnNode step : method.instructions) {
      if (step instanceof InvokeDynamicInsnNode
          || (step instanceof MethodInsnNode call && !allowed.test(call))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isBuiltIn(MethodInsnNode call) {
    return call.owner.endsWith(StaticHolder.SUFFIX)
        || call.owner.equals(Metering.POLL.owner())
        || call.owner.equals(Metering.ENTER.owner())
        || call.owner.equals(Metering.FOR_HANDLER.owner())
        || (call.owner.equals("java/lang/Math") && call.getOpcode() == Opcodes.INVOKESTATIC)
        || RUNTIME.contains(call.owner);
  }

  /** Whether a call can lead only to one method of the jar, which calls no other of them. */
  private static boolean callsLeaf(MethodInsnNode call, ClassPool pool) {
    MethodNode target = pool.soleTarget(new Member(call.owner, call.name, call.desc));
    return target != null && callsOnly(target, CallDepth::isBuiltIn);
  }
}
