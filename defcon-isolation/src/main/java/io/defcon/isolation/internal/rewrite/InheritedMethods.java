package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.ClassPool;
import java.util.List;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/**
 * Overrides the {@code hashCode} and {@code toString} that a class inherits from one of the JDK's
 * containers. The JDK can call them for a unit, as when it prints a list that is also a {@code
 * CharSequence}. The new methods call {@code super}, and {@link ObjectMethodCalls} serves that.
 */
final class InheritedMethods {
  private InheritedMethods() {}

  /** Changes the class in place. */
  static void override(ClassNode type, ClassPool pool) {
    if (ClassPool.has(type.access, Opcodes.ACC_INTERFACE)) {
      return;
    }
    boolean isText = ClassPool.isCharSequence(pool.hierarchy(type));
    for (Member method :
        List.of(
            new Member(type.name, "hashCode", "()I"),
            new Member(type.name, "toString", "()Ljava/lang/String;"))) {
      if (pool.resolve(method).stream()
          .anyMatch(
              found ->
                  ObjectMethodCalls.showsContents(found)
                      || (isText && found.owner().equals("java/lang/Throwable")))) {
        MethodVisitor code =
            type.visitMethod(
                Opcodes.ACC_PUBLIC | Opcodes.ACC_SYNTHETIC,
                method.name(),
                method.descriptor(),
                null,
                null);
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitMethodInsn(
            Opcodes.INVOKESPECIAL, type.superName, method.name(), method.descriptor(), false);
        code.visitInsn(Type.getReturnType(method.descriptor()).getOpcode(Opcodes.IRETURN));
      }
    }
  }
}
