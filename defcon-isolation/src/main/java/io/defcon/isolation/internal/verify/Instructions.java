package io.defcon.isolation.internal.verify;

import io.defcon.isolation.internal.policy.Member;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** What the verifier and the rewriting must read the same way. */
public final class Instructions {
  static final String LAMBDAS = "java/lang/invoke/LambdaMetafactory";

  private Instructions() {}

  /** The member that an instruction names, or null. */
  public static @Nullable Member reference(AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      return new Member(call.owner, call.name, call.desc);
    }
    return instruction instanceof FieldInsnNode access
        ? new Member(access.owner, access.name, access.desc)
        : null;
  }

  /** The member that a method handle names. */
  public static Member reference(Handle handle) {
    return new Member(handle.getOwner(), handle.getName(), handle.getDesc());
  }

  /** Whether an instruction makes a lambda or method reference. Its target is argument 1. */
  public static boolean isLambda(InvokeDynamicInsnNode site) {
    return site.bsm.getOwner().equals(LAMBDAS);
  }

  /** Whether a static call can take its place. A call through {@code super} has no such form. */
  static boolean canBeRedirected(AbstractInsnNode instruction) {
    return switch (instruction.getOpcode()) {
      case Opcodes.INVOKESTATIC, Opcodes.INVOKEVIRTUAL, Opcodes.GETSTATIC -> true;
      case Opcodes.INVOKESPECIAL -> isPlainNew((MethodInsnNode) instruction);
      default -> false;
    };
  }

  private static boolean isPlainNew(MethodInsnNode call) {
    AbstractInsnNode dup = call.getPrevious();
    return call.name.equals("<init>")
        && dup != null
        && dup.getOpcode() == Opcodes.DUP
        && dup.getPrevious() instanceof TypeInsnNode allocation
        && allocation.getOpcode() == Opcodes.NEW
        && allocation.desc.equals(call.owner);
  }
}
