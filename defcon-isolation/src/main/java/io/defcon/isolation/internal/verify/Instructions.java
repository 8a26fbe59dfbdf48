package io.defcon.isolation.internal.verify;

import io.defcon.isolation.internal.policy.Member;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** What the verifier and the rewriting must read the same way. */
public final class Instructions {
  /** Intercepted, yet free to override: the aspect calls the override. */
  public static final Member HASH_CODE = new Member(ClassPool.OBJECT, "hashCode", "()I");

  public static final Member NEW_RANDOM = new Member("java/util/Random", "<init>", "()V");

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

  /** Where an instruction can jump to. */
  public static List<LabelNode> targets(AbstractInsnNode instruction) {
    if (instruction instanceof TableSwitchInsnNode table) {
      return Stream.concat(Stream.of(table.dflt), table.labels.stream()).toList();
    } else if (instruction instanceof LookupSwitchInsnNode table) {
      return Stream.concat(Stream.of(table.dflt), table.labels.stream()).toList();
    }
    return instruction instanceof JumpInsnNode jump ? List.of(jump.label) : List.of();
  }

  /**
   * Whether an instruction pushes an int constant that is at most {@code most}, which is over 5.
   */
  public static boolean isSmallNumber(@Nullable AbstractInsnNode instruction, int most) {
    int opcode = instruction == null ? -1 : instruction.getOpcode();
    return (opcode >= Opcodes.ICONST_0 && opcode <= Opcodes.ICONST_5)
        || (instruction instanceof IntInsnNode push
            && opcode != Opcodes.NEWARRAY
            && push.operand <= most);
  }

  /**
   * Whether the aspect can be put in its place. Most calls through {@code super} have no such form.
   */
  static boolean canBeRedirected(AbstractInsnNode instruction, Member declared) {
    return switch (instruction.getOpcode()) {
      case Opcodes.INVOKESTATIC,
          Opcodes.INVOKEVIRTUAL,
          Opcodes.INVOKEINTERFACE,
          Opcodes.GETSTATIC ->
          true;
      case Opcodes.INVOKESPECIAL ->
          isPlainNew(instruction) || declared.equals(HASH_CODE) || declared.equals(NEW_RANDOM);
      default -> false;
    };
  }

  /** Whether an instruction ends a {@code new} without arguments, as compilers write that. */
  public static boolean isPlainNew(AbstractInsnNode instruction) {
    AbstractInsnNode dup = instruction.getPrevious();
    return instruction instanceof MethodInsnNode call
        && call.name.equals("<init>")
        && dup != null
        && dup.getOpcode() == Opcodes.DUP
        && dup.getPrevious() instanceof TypeInsnNode allocation
        && allocation.getOpcode() == Opcodes.NEW
        && allocation.desc.equals(call.owner);
  }

  /** A call of a class's static method. */
  public static MethodInsnNode call(Member method) {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, method.owner(), method.name(), method.descriptor(), false);
  }
}
