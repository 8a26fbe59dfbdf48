package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.Statics;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Instructions;
import io.defcon.isolation.internal.verify.ProblemList;
import java.util.List;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;

/**
 * The generated class whose objects hold one class's static fields, one object for each instance.
 *
 * <pre>
 * static Holder get() {
 *   Object own = Statics.get(slot);
 *   if (own instanceof Holder) return (Holder) own;
 *   return initialise();
 * }
 * </pre>
 *
 * @param type the class whose statics these are
 * @param slot its place in each instance's table
 * @param fields those statics
 * @param hasInitialiser whether the class had a static initialiser
 */
record StaticHolder(ClassNode type, int slot, List<FieldNode> fields, boolean hasInitialiser) {
  /** What a static initialiser is renamed to. */
  static final String INITIALISER = ClassPool.GENERATED + "initialise";

  static final String SUFFIX = ClassPool.GENERATED + "Statics";

  private static final String STATICS = Type.getInternalName(Statics.class);
  private static final int PUBLIC_STATIC = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;

  String name() {
    return type.name + SUFFIX;
  }

  /** Gives the current instance's holder, initialising the class for it first if need be. */
  Member getter() {
    return new Member(name(), "get", "()L" + name() + ";");
  }

  Member setter(String field, String descriptor) {
    return new Member(name(), "set$" + field, "(" + descriptor + ")V");
  }

  /** The class file. {@code first} are the holders of what the JVM would initialise before it. */
  byte[] generate(List<StaticHolder> first) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_FRAMES);
    writer.visit(
        Opcodes.V17,
        Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL | Opcodes.ACC_SYNTHETIC,
        name(),
        null,
        "java/lang/Object",
        null);
    for (FieldNode field : fields) {
      writer.visitField(Opcodes.ACC_PUBLIC, field.name, field.desc, null, null);
      writeSetter(writer, field);
    }
    writeConstructor(writer);
    writeGetter(writer);
    writeInitialise(writer, first);
    return writer.toByteArray();
  }

  private void writeSetter(ClassWriter writer, FieldNode field) {
    Member setter = setter(field.name, field.desc);
    MethodVisitor code =
        writer.visitMethod(PUBLIC_STATIC, setter.name(), setter.descriptor(), null, null);
    Instructions.call(getter()).accept(code);
    code.visitVarInsn(Type.getType(field.desc).getOpcode(Opcodes.ILOAD), 0);
    code.visitFieldInsn(Opcodes.PUTFIELD, name(), field.name, field.desc);
    end(code, Opcodes.RETURN);
  }

  private void writeConstructor(ClassWriter writer) {
    MethodVisitor code = writer.visitMethod(Opcodes.ACC_PRIVATE, "<init>", "()V", null, null);
    code.visitVarInsn(Opcodes.ALOAD, 0);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    for (FieldNode field : fields) {
      if (field.value instanceof String || field.value instanceof Number) {
        code.visitVarInsn(Opcodes.ALOAD, 0);
        code.visitLdcInsn(field.value);
        code.visitFieldInsn(Opcodes.PUTFIELD, name(), field.name, field.desc);
      }
    }
    end(code, Opcodes.RETURN);
  }

  private void writeGetter(ClassWriter writer) {
    MethodVisitor code =
        writer.visitMethod(PUBLIC_STATIC, "get", getter().descriptor(), null, null);
    Label missing = new Label();
    code.visitLdcInsn(slot);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, STATICS, "get", "(I)Ljava/lang/Object;", false);
    code.visitInsn(Opcodes.DUP);
    code.visitTypeInsn(Opcodes.INSTANCEOF, name());
    code.visitJumpInsn(Opcodes.IFEQ, missing);
    code.visitTypeInsn(Opcodes.CHECKCAST, name());
    code.visitInsn(Opcodes.ARETURN);
    code.visitLabel(missing);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, name(), "initialise", getter().descriptor(), false);
    end(code, Opcodes.ARETURN);
  }

  /**
   * The holder is in place before the initialiser runs, so that a cycle ends as it does in Java.
   */
  private void writeInitialise(ClassWriter writer, List<StaticHolder> first) {
    MethodVisitor code =
        writer.visitMethod(
            Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC,
            "initialise",
            getter().descriptor(),
            null,
            null);
    Label start = new Label();
    Label failed = new Label();
    code.visitTryCatchBlock(start, failed, failed, null);
    code.visitTypeInsn(Opcodes.NEW, name());
    code.visitInsn(Opcodes.DUP);
    code.visitMethodInsn(Opcodes.INVOKESPECIAL, name(), "<init>", "()V", false);
    code.visitInsn(Opcodes.DUP);
    code.visitLdcInsn(slot);
    code.visitLdcInsn(ProblemList.dotted(type.name));
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, STATICS, "begin", "(Ljava/lang/Object;ILjava/lang/String;)V", false);
    code.visitLabel(start);
    for (StaticHolder parent : first) {
      Instructions.call(parent.getter()).accept(code);
      code.visitInsn(Opcodes.POP);
    }
    if (hasInitialiser) {
      code.visitMethodInsn(
          Opcodes.INVOKESTATIC,
          type.name,
          INITIALISER,
          "()V",
          ClassPool.has(type.access, Opcodes.ACC_INTERFACE));
    }
    code.visitInsn(Opcodes.ARETURN);
    code.visitLabel(failed);
    code.visitLdcInsn(slot);
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC,
        STATICS,
        "failed",
        "(Ljava/lang/Throwable;I)Ljava/lang/Error;",
        false);
    end(code, Opcodes.ATHROW);
  }

  private static void end(MethodVisitor code, int opcode) {
    code.visitInsn(opcode);
    code.visitMaxs(0, 0);
  }
}
