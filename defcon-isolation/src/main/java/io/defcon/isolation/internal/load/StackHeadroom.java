package io.defcon.isolation.internal.load;

import io.defcon.internal.sandbox.StackProbe;
import java.lang.invoke.MethodHandles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Calls that overflow the stack unless 64 KiB, or 8 KiB, of it are left.
 *
 * <p>Each method declares that many bytes of local variables. The interpreter makes room for them,
 * and compiled code touches each page of that room, as it must be able to fall back to the
 * interpreter.
 */
final class StackHeadroom implements StackProbe {

  /** More bytecode than the JIT will inline. */
  private static final int PADDING = 400;

  private static final Runnable MUCH = generate(64);
  private static final Runnable LITTLE = generate(8);

  static final StackProbe PROBE = new StackHeadroom();

  private StackHeadroom() {}

  @Override
  public void reserve() {
    MUCH.run();
  }

  @Override
  public void reserveLittle() {
    LITTLE.run();
  }

  private static Runnable generate(int kib) {
    String name = Type.getInternalName(StackHeadroom.class) + "Check" + kib;
    ClassWriter writer = new ClassWriter(0);
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_FINAL,
        name,
        null,
        "java/lang/Object",
        new String[] {"java/lang/Runnable"});
    writer.visitField(Opcodes.ACC_VOLATILE, "never", "Z", null, null);

    MethodVisitor code = writer.visitMethod(0, "<init>", "()V", null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(1, 1);

    // The branch that is never taken is the compiled code's reason to be ready to fall back.
    code = writer.visitMethod(Opcodes.ACC_PUBLIC, "run", "()V", null, null);
    Label end = new Label();
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitFieldInsn(Opcodes.GETFIELD, name, "never", "Z");
    code.visitJumpInsn(Opcodes.IFEQ, end);
    for (int i = 0; i < PADDING; i++) {
      code.visitInsn(Opcodes.NOP);
    }
    code.visitMethodInsn(Opcodes.INVOKESTATIC, "java/lang/Thread", "dumpStack", "()V", false);
    code.visitLabel(end);
    code.visitFrame(Opcodes.F_SAME, 0, null, 0, null);
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(1, kib * 1_024 / Long.BYTES);
    try {
      return (Runnable)
          MethodHandles.lookup()
              .defineClass(writer.toByteArray())
              .getDeclaredConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
