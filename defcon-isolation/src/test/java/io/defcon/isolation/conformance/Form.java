package io.defcon.isolation.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.testing.Jars;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * The forms in which bytecode can reach a method. Each is made from the plain call, by moving that
 * to a helper which gets there another way.
 */
enum Form {
  CALL,
  /** What javac writes for {@code Type::method}. */
  METHOD_REFERENCE,
  /** A static method, named through a subclass of its class. */
  INHERITED,
  HANDLE_CONSTANT,
  /** A static method without arguments, as the value of a dynamic constant. */
  DYNAMIC_CONSTANT,
  /** The plain call, in a library jar. */
  LIBRARY;

  private static final String HELPER = "acme/AttemptHelper";
  private static final int PUBLIC_STATIC = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC;
  private static final String LOOKUP = "Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";

  /** Whether the form is denied whatever it leads to. */
  boolean isDeniedItself() {
    return this == HANDLE_CONSTANT || this == DYNAMIC_CONSTANT;
  }

  /** Changes the classes. Returns false if the form does not apply. */
  boolean apply(Map<String, byte[]> entries, String through) {
    if (this == CALL || this == LIBRARY || through == null) {
      return this == CALL || this == LIBRARY;
    }
    ClassNode helper = declare(HELPER, 0, "java/lang/Object");
    List<ClassNode> added = new ArrayList<>(List.of(helper));
    Jars.edit(
        entries,
        "acme/Attempt",
        type -> {
          for (MethodNode method : type.methods) {
            for (AbstractInsnNode step : method.instructions.toArray()) {
              if (step instanceof MethodInsnNode call
                  && isMeant(call, through)
                  && appliesTo(call)) {
                redirect(method.instructions, call, added);
              }
            }
          }
        });
    for (ClassNode type : added) {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      entries.put(type.name + ".class", writer.toByteArray());
    }
    assertThat(this != METHOD_REFERENCE || !helper.methods.isEmpty())
        .as("the fixture calls " + through)
        .isTrue();
    return !helper.methods.isEmpty();
  }

  private static boolean isMeant(MethodInsnNode call, String through) {
    return through.equals(call.name) || through.equals(call.name + call.owner.replace('/', '.'));
  }

  private boolean appliesTo(MethodInsnNode call) {
    boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
    return switch (this) {
      case INHERITED -> isStatic && !call.itf && isOpen(call.owner);
      case DYNAMIC_CONSTANT -> isStatic && call.desc.startsWith("()L");
      default -> true;
    };
  }

  private static boolean isOpen(String name) {
    ClassNode type = new ClassPool(Map.of(), Map.of()).find(name);
    return type != null
        && (type.access & Opcodes.ACC_FINAL) == 0
        && type.permittedSubclasses == null;
  }

  private void redirect(InsnList code, MethodInsnNode call, List<ClassNode> added) {
    boolean constructs = call.name.equals("<init>");
    String descriptor =
        constructs
            ? call.desc.replace(")V", ")L" + call.owner + ";")
            : call.getOpcode() == Opcodes.INVOKESTATIC
                ? call.desc
                : "(L" + call.owner + ";" + call.desc.substring(1);
    String name = "f" + added.get(0).methods.size();
    MethodVisitor helper = added.get(0).visitMethod(PUBLIC_STATIC, name, descriptor, null, null);
    write(helper, call, descriptor, HELPER + name, added);
    helper.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
    if (constructs) {
      AbstractInsnNode start = call;
      while (!(start instanceof TypeInsnNode allocation
          && allocation.getOpcode() == Opcodes.NEW
          && allocation.desc.equals(call.owner))) {
        start = start.getPrevious();
      }
      code.remove(start.getNext());
      code.remove(start);
    }
    code.set(call, new MethodInsnNode(Opcodes.INVOKESTATIC, HELPER, name, descriptor));
  }

  private void write(
      MethodVisitor code,
      MethodInsnNode call,
      String descriptor,
      String spare,
      List<ClassNode> added) {
    int kind =
        switch (call.getOpcode()) {
          case Opcodes.INVOKESTATIC -> Opcodes.H_INVOKESTATIC;
          case Opcodes.INVOKEVIRTUAL -> Opcodes.H_INVOKEVIRTUAL;
          case Opcodes.INVOKEINTERFACE -> Opcodes.H_INVOKEINTERFACE;
          default -> Opcodes.H_NEWINVOKESPECIAL;
        };
    Handle target = new Handle(kind, call.owner, call.name, call.desc, call.itf);
    switch (this) {
      case METHOD_REFERENCE -> {
        ClassNode face =
            declare(spare, Opcodes.ACC_INTERFACE | Opcodes.ACC_ABSTRACT, "java/lang/Object");
        face.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT, "call", descriptor, null, null);
        added.add(face);
        String shape = "Ljava/lang/invoke/MethodType;";
        Handle factory =
            bootstrap(
                "LambdaMetafactory",
                "metafactory",
                shape
                    + shape
                    + "Ljava/lang/invoke/MethodHandle;"
                    + shape
                    + ")Ljava/lang/invoke/CallSite;");
        code.visitInvokeDynamicInsn(
            "call",
            "()L" + spare + ";",
            factory,
            Type.getType(descriptor),
            target,
            Type.getType(descriptor));
        loadArguments(code, descriptor);
        code.visitMethodInsn(Opcodes.INVOKEINTERFACE, spare, "call", descriptor, true);
      }
      case INHERITED -> {
        added.add(declare(spare, Opcodes.ACC_ABSTRACT, call.owner));
        loadArguments(code, descriptor);
        code.visitMethodInsn(Opcodes.INVOKESTATIC, spare, call.name, descriptor, false);
      }
      case HANDLE_CONSTANT -> {
        code.visitLdcInsn(target);
        loadArguments(code, descriptor);
        code.visitMethodInsn(
            Opcodes.INVOKEVIRTUAL,
            "java/lang/invoke/MethodHandle",
            "invokeExact",
            descriptor,
            false);
      }
      default -> {
        Handle invoke =
            bootstrap(
                "ConstantBootstraps",
                "invoke",
                "Ljava/lang/Class;Ljava/lang/invoke/MethodHandle;[Ljava/lang/Object;)Ljava/lang/Object;");
        code.visitLdcInsn(new ConstantDynamic("value", descriptor.substring(2), invoke, target));
      }
    }
  }

  private static Handle bootstrap(String owner, String name, String rest) {
    return new Handle(
        Opcodes.H_INVOKESTATIC, "java/lang/invoke/" + owner, name, "(" + LOOKUP + rest, false);
  }

  private static ClassNode declare(String name, int access, String parent) {
    ClassNode type = new ClassNode();
    type.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | access, name, null, parent, null);
    return type;
  }

  private static void loadArguments(MethodVisitor code, String descriptor) {
    int slot = 0;
    for (Type argument : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(argument.getOpcode(Opcodes.ILOAD), slot);
      slot += argument.getSize();
    }
  }
}
