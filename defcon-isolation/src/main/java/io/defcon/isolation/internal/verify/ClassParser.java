package io.defcon.isolation.internal.verify;

import io.defcon.isolation.woven.UnitLocal;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.JSRInlinerAdapter;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Parses a class file of any age into the one form that is checked and rewritten. */
final class ClassParser {
  static final String UNIT_LOCAL = Type.getInternalName(UnitLocal.class);

  private static final String THREAD_RANDOM = "java/util/concurrent/ThreadLocalRandom";
  private static final String RANDOM = "java/util/Random";
  private static final Handle CURRENT_RANDOM =
      new Handle(
          Opcodes.H_INVOKESTATIC, THREAD_RANDOM, "current", "()L" + THREAD_RANDOM + ";", false);

  /** What belongs to a thread would be shared by its units. */
  private static final Map<String, String> STAND_INS =
      Map.of(
          THREAD_RANDOM,
          RANDOM,
          "java/lang/ThreadLocal",
          UNIT_LOCAL,
          "java/lang/InheritableThreadLocal",
          UNIT_LOCAL);

  /**
   * Computing frames takes memory in proportion to this product, which compilers keep far lower.
   */
  private static final long MAX_METHOD_WEIGHT = 32_000_000;

  private static final long MAX_INLINED_INSTRUCTIONS = 1_000_000;

  private ClassParser() {}

  /** Reports each class that it names. Throws some {@link RuntimeException} if it is malformed. */
  static ClassNode parse(byte[] bytes, boolean inLibrary, Consumer<String> names) {
    ClassNode raw = new ClassNode();
    new ClassReader(bytes).accept(raw, ClassReader.SKIP_FRAMES);
    // Only reflection could reach these.
    raw.visibleAnnotations = null;
    raw.invisibleAnnotations = null;
    raw.methods.removeIf(method -> method.name.equals("$deserializeLambda$"));
    if ((raw.version & 0xFFFF) < Opcodes.V1_8) {
      raw.version = Opcodes.V1_8;
      raw.methods.replaceAll(ClassParser::modernise);
      raw.access =
          ClassPool.has(raw.access, Opcodes.ACC_INTERFACE)
              ? (raw.access | Opcodes.ACC_ABSTRACT) & ~Opcodes.ACC_SUPER
              : raw.access;
    }
    raw.methods.forEach(ClassParser::checkWeight);
    raw.methods.forEach(ClassParser::replaceThreadRandom);
    raw.methods.forEach(method -> nameDirectSuperclass(raw, method));

    if (inLibrary) {
      raw.methods.forEach(ClassParser::replaceThreadTrace);
    }
    ClassNode type = new ClassNode();
    raw.accept(
        new ClassRemapper(
            type,
            new Remapper(Opcodes.ASM9) {
              @Override
              public String map(String name) {
                String mapped = STAND_INS.getOrDefault(name, name);
                names.accept(mapped);
                return mapped;
              }
            }));
    return type;
  }

  /** The JVM looks for a {@code super} call's method from there, whichever ancestor it names. */
  private static void nameDirectSuperclass(ClassNode type, MethodNode method) {
    for (AbstractInsnNode step : method.instructions) {
      if (step instanceof MethodInsnNode call
          && call.getOpcode() == Opcodes.INVOKESPECIAL
          && !call.itf
          && !call.name.equals("<init>")
          && !call.owner.equals(type.name)) {
        call.owner = type.superName;
      }
    }
  }

  /** Inlines subroutines, which multiply if they nest. */
  private static MethodNode modernise(MethodNode method) {
    Map<LabelNode, Long> calls =
        Stream.of(method.instructions.toArray())
            .filter(step -> step.getOpcode() == Opcodes.JSR)
            .collect(
                Collectors.groupingBy(step -> ((JumpInsnNode) step).label, Collectors.counting()));
    if (calls.isEmpty()) {
      return method;
    }
    checkWeight(method);
    if (calls.values().stream()
            .mapToDouble(count -> count + 1)
            .reduce(method.instructions.size(), (a, b) -> a * b)
        > MAX_INLINED_INSTRUCTIONS) {
      throw new IllegalArgumentException("the method " + method.name + " is too complex");
    }
    MethodNode inlined =
        new JSRInlinerAdapter(
            null,
            method.access,
            method.name,
            method.desc,
            method.signature,
            method.exceptions.toArray(new String[0]));
    method.accept(inlined);
    return inlined;
  }

  private static void checkWeight(MethodNode method) {
    long slots = method.maxLocals;
    long blocks = method.tryCatchBlocks.size();
    for (AbstractInsnNode step : method.instructions) {
      slots = step instanceof VarInsnNode use ? Math.max(slots, use.var) : slots;
      slots = step instanceof IincInsnNode use ? Math.max(slots, use.var) : slots;
      blocks += step instanceof LabelNode || step instanceof JumpInsnNode ? 1 : 0;
    }
    if ((slots + method.maxStack + method.tryCatchBlocks.size()) * blocks > MAX_METHOD_WEIGHT) {
      throw new IllegalArgumentException("the method " + method.name + " is too complex");
    }
  }

  /** A thread's generator would be shared by its units. A new one, from the unit's seed, is not. */
  private static void replaceThreadRandom(MethodNode method) {
    for (AbstractInsnNode step : method.instructions.toArray()) {
      if (step instanceof MethodInsnNode call
          && call.owner.equals(THREAD_RANDOM)
          && call.name.equals("current")) {
        replaceWithNew(method, call, RANDOM);
      } else if (step instanceof InvokeDynamicInsnNode site) {
        Arrays.setAll(
            site.bsmArgs,
            i ->
                CURRENT_RANDOM.equals(site.bsmArgs[i])
                    ? new Handle(Opcodes.H_NEWINVOKESPECIAL, RANDOM, "<init>", "()V", false)
                    : site.bsmArgs[i]);
      }
    }
  }

  /**
   * Kotlin's null checks ask the thread for its stack, to name the method. An exception has that
   * too.
   */
  private static void replaceThreadTrace(MethodNode method) {
    for (AbstractInsnNode step : method.instructions.toArray()) {
      if (step instanceof MethodInsnNode current
          && current.owner.equals("java/lang/Thread")
          && current.name.equals("currentThread")
          && step.getNext() instanceof MethodInsnNode trace
          && trace.name.equals("getStackTrace")) {
        trace.owner = "java/lang/Throwable";
        replaceWithNew(method, current, trace.owner);
      }
    }
  }

  private static void replaceWithNew(MethodNode method, MethodInsnNode call, String type) {
    method.instructions.insertBefore(call, new TypeInsnNode(Opcodes.NEW, type));
    method.instructions.insertBefore(call, new InsnNode(Opcodes.DUP));
    method.instructions.set(call, new MethodInsnNode(Opcodes.INVOKESPECIAL, type, "<init>", "()V"));
  }
}
