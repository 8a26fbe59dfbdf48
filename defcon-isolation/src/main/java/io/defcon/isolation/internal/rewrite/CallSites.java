package io.defcon.isolation.internal.rewrite;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.Instructions;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * The one class, defined in each jar's loader, that makes all intercepted calls.
 *
 * <p>AspectJ silently skips method references, bridges and other forms, and fails open on bytecode
 * that surprises it. So it never sees a unit's own classes. ASM points every intercepted use and
 * every lock at a method of this class, and the aspect is woven into that. The class depends on the
 * verdict file alone, so it is woven once and checked once.
 */
public final class CallSites {
  /** The class's internal name. */
  public static final String NAME = "io/defcon/isolation/woven/CallSites";

  static final Member LOCK = new Member(NAME, "lock", "(Ljava/lang/Object;)V");

  private final Map<Member, Member> sites = new LinkedHashMap<>();
  private final byte[] unwoven;
  private byte @Nullable [] woven;

  /** Writes the class for these members. */
  public CallSites(List<Member> intercepted) {
    ClassPool jdk = new ClassPool(Map.of(), Map.of());
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(
        Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, NAME, null, "java/lang/Object", null);
    for (Member member : intercepted) {
      sites.put(member, writeSite(writer, member, requireNonNull(jdk.find(member.owner()))));
    }
    writeLock(writer);
    unwoven = writer.toByteArray();
  }

  /** The woven class file. The first call does the weaving. */
  public synchronized byte[] classFile() {
    if (woven == null) {
      woven = finish(AspectWeaver.weave(NAME, unwoven));
    }
    return woven.clone();
  }

  /** The static method that stands for an intercepted member. */
  Member siteOf(Member intercepted) {
    return requireNonNull(sites.get(intercepted));
  }

  boolean isSite(Member reference) {
    return reference.owner().equals(NAME)
        && (reference.equals(LOCK) || sites.containsValue(reference));
  }

  private Member writeSite(ClassWriter writer, Member member, ClassNode owner) {
    String self = "L" + member.owner() + ";";
    boolean constructor = member.name().equals("<init>");
    boolean isStatic =
        member.isField()
            || ClassPool.has(
                requireNonNull(ClassPool.method(owner, member)).access, Opcodes.ACC_STATIC);
    String descriptor;
    if (member.isField() || constructor) {
      descriptor = "()" + (constructor ? self : member.descriptor());
    } else {
      descriptor = isStatic ? member.descriptor() : "(" + self + member.descriptor().substring(1);
    }
    Member site = new Member(NAME, member.name().replaceAll("\\W", "") + sites.size(), descriptor);
    MethodVisitor code = begin(writer, site);
    if (constructor) {
      code.visitTypeInsn(Opcodes.NEW, member.owner());
      code.visitInsn(Opcodes.DUP);
    }
    MethodReferenceBridges.loadArguments(code, descriptor);
    if (member.isField()) {
      code.visitFieldInsn(Opcodes.GETSTATIC, member.owner(), member.name(), member.descriptor());
    } else {
      int opcode =
          constructor
              ? Opcodes.INVOKESPECIAL
              : isStatic ? Opcodes.INVOKESTATIC : Opcodes.INVOKEVIRTUAL;
      code.visitMethodInsn(
          opcode,
          member.owner(),
          member.name(),
          member.descriptor(),
          ClassPool.has(owner.access, Opcodes.ACC_INTERFACE));
    }
    code.visitInsn(Type.getReturnType(descriptor).getOpcode(Opcodes.IRETURN));
    code.visitMaxs(0, 0);
    return site;
  }

  private static void writeLock(ClassWriter writer) {
    MethodVisitor code = begin(writer, LOCK);
    for (int opcode : List.of(Opcodes.MONITORENTER, Opcodes.MONITOREXIT)) {
      code.visitVarInsn(Opcodes.ALOAD, 0);
      code.visitInsn(opcode);
    }
    code.visitInsn(Opcodes.RETURN);
    code.visitMaxs(0, 0);
  }

  private static MethodVisitor begin(ClassWriter writer, Member method) {
    return writer.visitMethod(
        Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, method.name(), method.descriptor(), null, null);
  }

  /** Drops the original calls, which no advice proceeds to, and checks that none is left. */
  private byte[] finish(byte[] bytes) {
    ClassNode type = new ClassNode();
    new ClassReader(bytes).accept(type, ClassReader.SKIP_DEBUG);
    Set<Member> called = new HashSet<>();
    type.methods.forEach(method -> called.addAll(references(method)));
    type.methods.removeIf(
        method ->
            ClassPool.has(method.access, Opcodes.ACC_PRIVATE)
                && !called.contains(new Member(NAME, method.name, method.desc)));
    for (MethodNode method : type.methods) {
      List<Member> references = references(method);
      if ((method.name.equals(LOCK.name()) && references.isEmpty())
          || references.stream()
              .anyMatch(used -> sites.containsKey(used) || used.owner().startsWith(NAME + "$"))) {
        throw new IllegalStateException("the aspect was not woven into " + method.name);
      }
      for (AbstractInsnNode step : method.instructions.toArray()) {
        if (step.getOpcode() == Opcodes.MONITORENTER || step.getOpcode() == Opcodes.MONITOREXIT) {
          method.instructions.set(step, new InsnNode(Opcodes.POP));
        }
      }
    }
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    return writer.toByteArray();
  }

  private static List<Member> references(MethodNode method) {
    return Stream.of(method.instructions.toArray())
        .map(Instructions::reference)
        .filter(Objects::nonNull)
        .toList();
  }
}
