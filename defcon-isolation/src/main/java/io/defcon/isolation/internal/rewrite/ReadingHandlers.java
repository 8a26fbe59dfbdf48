package io.defcon.isolation.internal.rewrite;

import io.defcon.Event;
import io.defcon.EventHandler;
import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.OnlyReads;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Instructions;
import java.lang.invoke.LambdaMetafactory;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Marks the lambdas and method references that {@linkplain OnlyReads only read} their event. A host
 * then need not keep that event for a child JVM until the child's collector has lost it.
 *
 * <p>It follows only plain code, and leaves any other handler unmarked. No flow depends on it.
 */
final class ReadingHandlers {
  private static final String EVENT = Type.getInternalName(Event.class);
  private static final Type HANDLER = Type.getType(EventHandler.class);
  private static final Set<String> READS =
      Set.of("get", "getString", "getLong", "getDouble", "has", "readPart", "partNames");
  private static final Handle WITH_MARKERS =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          Type.getInternalName(LambdaMetafactory.class),
          "altMetafactory",
          "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
          false);

  /** Bounds the stack. */
  private static final int MAX_DEPTH = 8;

  /** One of a method's arguments, counted back from the last, which is 0. */
  private record Argument(Member method, int fromLast) {}

  private final ClassPool pool;
  private final Map<Argument, Boolean> known = new HashMap<>();

  ReadingHandlers(ClassPool pool) {
    this.pool = pool;
  }

  /** Changes the class in place. No class of the pool has been changed in any other way. */
  void mark(ClassNode type) {
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode step : method.instructions) {
        if (step instanceof InvokeDynamicInsnNode site
            && Instructions.isLambda(site)
            && site.bsm.getName().equals("metafactory")
            && Type.getReturnType(site.desc).equals(HANDLER)
            && isOnlyRead(new Argument(Instructions.reference((Handle) site.bsmArgs[1]), 0), 0)) {
          site.bsm = WITH_MARKERS;
          site.bsmArgs =
              Stream.concat(
                      Stream.of(site.bsmArgs),
                      Stream.of(LambdaMetafactory.FLAG_MARKERS, 1, Type.getType(OnlyReads.class)))
                  .toArray();
        }
      }
    }
  }

  private boolean isOnlyRead(Argument argument, int depth) {
    Boolean answer = known.putIfAbsent(argument, false);
    if (answer == null) {
      MethodNode method = pool.soleTarget(argument.method);
      answer = method != null && depth < MAX_DEPTH && isOnlyRead(method, argument.fromLast, depth);
      known.put(argument, answer);
    }
    return answer;
  }

  private boolean isOnlyRead(MethodNode method, int fromLast, int depth) {
    Type[] types = Type.getArgumentTypes(method.desc);
    if (fromLast >= types.length) {
      return false; // It is the receiver.
    }
    int local =
        (ClassPool.has(method.access, Opcodes.ACC_STATIC) ? 0 : 1)
            + Stream.of(types).limit(types.length - 1L - fromLast).mapToInt(Type::getSize).sum();
    for (AbstractInsnNode step : method.instructions) {
      if (step instanceof VarInsnNode load
          && load.getOpcode() == Opcodes.ALOAD
          && load.var == local
          && !endsInRead(load, depth)) {
        return false;
      }
    }
    return true;
  }

  /** Follows the value that an instruction pushes to the one that takes it. */
  private boolean endsInRead(AbstractInsnNode load, int depth) {
    int above = 0;
    for (AbstractInsnNode step = load.getNext(); step != null; step = step.getNext()) {
      int opcode = step.getOpcode();
      if (step instanceof MethodInsnNode call) {
        int arguments = Type.getArgumentCount(call.desc);
        return above < arguments
            ? isOnlyRead(
                new Argument(new Member(call.owner, call.name, call.desc), above), depth + 1)
            : above == arguments && call.owner.equals(EVENT) && READS.contains(call.name);
      } else if ((opcode >= Opcodes.ACONST_NULL && opcode <= Opcodes.ALOAD)
          || opcode == Opcodes.GETSTATIC) {
        above++;
      } else if (opcode > Opcodes.NOP && (opcode != Opcodes.GETFIELD || above == 0)) {
        return above == 0 && (opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL);
      }
    }
    return false;
  }
}
