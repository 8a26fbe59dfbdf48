package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.Identities;
import io.defcon.isolation.internal.runtime.OwnIdentityHash;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Instructions;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** Gives a class that would use the JVM's identity hash one that its instance draws. */
public final class OwnHashes {
  private static final String FIELD = ClassPool.GENERATED + "hash";

  private OwnHashes() {}

  /** Changes the class in place. Its subclasses inherit the result. */
  public static void add(ClassNode type, ClassPool pool) {
    if (ClassPool.has(type.access, Opcodes.ACC_INTERFACE)
        || pool.isOwn(type.superName)
        || !pool.resolve(new Member(type.name, "hashCode", "()I"))
            .equals(List.of(Instructions.HASH_CODE))) {
      return;
    }
    type.interfaces.add(Type.getInternalName(OwnIdentityHash.class));
    type.visitField(Opcodes.ACC_PRIVATE | Opcodes.ACC_SYNTHETIC, FIELD, "I", null, null);
    MethodVisitor forget =
        type.visitMethod(
            Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC, "sandboxForgetHash", "()V", null, null);
    forget.visitVarInsn(Opcodes.ALOAD, 0);
    forget.visitInsn(Opcodes.ICONST_0);
    forget.visitFieldInsn(Opcodes.PUTFIELD, type.name, FIELD, "I");
    forget.visitInsn(Opcodes.RETURN);
    for (String name : List.of("hashCode", "sandboxIdentityHash")) {
      MethodVisitor code =
          type.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC, name, "()I", null, null);
      org.objectweb.asm.Label drawn = new org.objectweb.asm.Label();
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitFieldInsn(Opcodes.GETFIELD, type.name, FIELD, "I");
      code.visitJumpInsn(Opcodes.IFNE, drawn);
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC, Type.getInternalName(Identities.class), "next", "()I", false);
      code.visitFieldInsn(Opcodes.PUTFIELD, type.name, FIELD, "I");
      code.visitLabel(drawn);
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitFieldInsn(Opcodes.GETFIELD, type.name, FIELD, "I");
      code.visitInsn(Opcodes.IRETURN);
    }
  }
}
