package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Instructions;
import io.defcon.isolation.internal.verify.ReferenceVerdicts;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Turns each reference to a method or constructor from outside the jar into a plain call, in a new
 * method. The later steps then have one form to deal with, and a stream that is built of the JDK's
 * methods alone still passes through code that can be stopped.
 */
public final class MethodReferenceBridges {
  private MethodReferenceBridges() {}

  /** Changes the class in place. */
  public static void add(ClassNode type, ClassPool pool, ReferenceVerdicts references) {
    for (MethodNode method : List.copyOf(type.methods)) {
      for (AbstractInsnNode step : method.instructions) {
        if (step instanceof InvokeDynamicInsnNode lambda && Instructions.isLambda(lambda)) {
          Handle target = (Handle) lambda.bsmArgs[1];
          if (target.getTag() != Opcodes.H_INVOKESPECIAL
              && !pool.isOwn(references.rule(Instructions.reference(target)).declared().owner())) {
            lambda.bsmArgs = lambda.bsmArgs.clone();
            lambda.bsmArgs[1] = bridge(type, target, Type.getArgumentTypes(lambda.desc));
          }
        }
      }
    }
  }

  private static Handle bridge(ClassNode type, Handle target, Type[] captured) {
    boolean constructs = target.getTag() == Opcodes.H_NEWINVOKESPECIAL;
    Type owner = Type.getObjectType(target.getOwner());
    List<Type> parameters = new ArrayList<>(List.of(Type.getArgumentTypes(target.getDesc())));
    if (!constructs && target.getTag() != Opcodes.H_INVOKESTATIC) {
      // A bound receiver becomes an argument, whose type must now match exactly.
      parameters.add(0, captured.length > 0 ? captured[0] : owner);
    }
    Type result = constructs ? owner : Type.getReturnType(target.getDesc());
    MethodNode bridge =
        new MethodNode(
            Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC,
            ClassPool.GENERATED + type.methods.size(),
            Type.getMethodDescriptor(result, parameters.toArray(new Type[0])),
            null,
            null);
    int opcode =
        switch (target.getTag()) {
          case Opcodes.H_NEWINVOKESPECIAL -> Opcodes.INVOKESPECIAL;
          case Opcodes.H_INVOKESTATIC -> Opcodes.INVOKESTATIC;
          case Opcodes.H_INVOKEINTERFACE -> Opcodes.INVOKEINTERFACE;
          default -> Opcodes.INVOKEVIRTUAL;
        };
    if (constructs) {
      bridge.visitTypeInsn(Opcodes.NEW, target.getOwner());
      bridge.visitInsn(Opcodes.DUP);
    }
    bridge.maxLocals = loadArguments(bridge, bridge.desc);
    bridge.visitMethodInsn(
        opcode, target.getOwner(), target.getName(), target.getDesc(), target.isInterface());
    bridge.visitInsn(result.getOpcode(Opcodes.IRETURN));
    type.methods.add(bridge);
    return new Handle(
        Opcodes.H_INVOKESTATIC,
        type.name,
        bridge.name,
        bridge.desc,
        ClassPool.has(type.access, Opcodes.ACC_INTERFACE));
  }

  /** Pushes a static method's arguments, and returns how many slots they take. */
  static int loadArguments(MethodVisitor code, String descriptor) {
    int slot = 0;
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
      slot += argument.getSize();
    }
    return slot;
  }
}
