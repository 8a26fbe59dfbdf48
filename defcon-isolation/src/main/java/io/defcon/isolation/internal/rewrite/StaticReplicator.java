package io.defcon.isolation.internal.rewrite;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.EnumRule;
import io.defcon.isolation.internal.verify.Instructions;
import io.defcon.isolation.internal.verify.ProblemList;
import io.defcon.isolation.internal.verify.ReferenceVerdicts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Gives each instance its own statics, while all share one copy of the code.
 *
 * <p>Static fields move to a {@link StaticHolder}, and a static initialiser becomes an ordinary
 * method that runs for each instance at the points where the JVM would run it once.
 */
final class StaticReplicator {
  private final ClassPool pool;
  private final ReferenceVerdicts references;
  private final EnumRule enums;
  private final Map<String, StaticHolder> holders = new LinkedHashMap<>();

  /** The classes that have an initialiser to run, their own or an inherited one. */
  private final Set<String> initialised = new HashSet<>();

  /** Plans for a verified jar whose {@link Initialisers} have been extracted. */
  StaticReplicator(ClassPool pool, ReferenceVerdicts references, EnumRule enums) {
    this.pool = pool;
    this.references = references;
    this.enums = enums;
    for (ClassNode type : pool.ownClasses()) {
      if (enums.isEnum(type.name) && !enums.areShared()) {
        continue;
      }
      if (hasInitialiser(type)
          || initialisedFirst(type).anyMatch(StaticReplicator::hasInitialiser)) {
        initialised.add(type.name);
      }
      List<FieldNode> statics =
          type.fields.stream()
              .filter(
                  field ->
                      isStatic(field)
                          && !enums.staysStatic(new Member(type.name, field.name, field.desc)))
              .toList();
      if (!statics.isEmpty() || initialised.contains(type.name)) {
        holders.put(
            type.name, new StaticHolder(type, holders.size(), statics, hasInitialiser(type)));
      }
    }
  }

  /** Changes the classes in place, and returns the holders' class files by binary name. */
  Map<String, byte[]> replicate() {
    Map<String, byte[]> generated = new HashMap<>();
    for (StaticHolder holder : holders.values()) {
      List<StaticHolder> first =
          initialisedFirst(holder.type())
              .map(parent -> holders.get(parent.name))
              .filter(Objects::nonNull)
              .toList();
      generated.put(ProblemList.dotted(holder.name()), holder.generate(first));
    }
    for (ClassNode type : pool.ownClasses()) {
      type.methods.stream()
          .filter(method -> !enums.runsAtLoad(type.name, method))
          .forEach(method -> rewrite(type, method));
    }
    // Last, because references are resolved against the declarations.
    holders.values().forEach(holder -> holder.type().fields.removeAll(holder.fields()));
    return generated;
  }

  private void rewrite(ClassNode type, MethodNode method) {
    InsnList code = method.instructions;
    for (AbstractInsnNode step : code.toArray()) {
      if (step.getOpcode() == Opcodes.GETSTATIC || step.getOpcode() == Opcodes.PUTSTATIC) {
        redirect(code, (FieldInsnNode) step);
      } else if (step.getOpcode() == Opcodes.NEW) {
        code.insertBefore(step, trigger(((TypeInsnNode) step).desc));
      } else if (step instanceof MethodInsnNode call
          && call.name.equals("values")
          && enums.isEnum(call.owner)) {
        code.insertBefore(
            step, trigger(call.owner)); // The method cannot do it, since it also runs at load.
      } else if (step instanceof InvokeDynamicInsnNode lambda && Instructions.isLambda(lambda)) {
        withDefaults(List.of(Type.getReturnType(lambda.desc).getInternalName()))
            .forEach(face -> code.insertBefore(step, trigger(face.name)));
      }
    }
    if (method.name.equals("<clinit>")) {
      InsnList first = new InsnList();
      initialisedFirst(type).forEach(parent -> first.add(trigger(parent.name)));
      code.insert(first);
    } else if (method.name.equals("<init>") || ClassPool.has(method.access, Opcodes.ACC_STATIC)) {
      code.insert(trigger(type.name));
    }
  }

  private void redirect(InsnList code, FieldInsnNode access) {
    Member field = references.rule(new Member(access.owner, access.name, access.desc)).declared();
    StaticHolder holder = holders.get(field.owner());
    if (enums.staysStatic(field)) {
      code.insertBefore(access, trigger(field.owner()));
      if (enums.areShared() && access.desc.startsWith("[")) {
        // Nobody gets the shared array of constants itself.
        code.insert(access, new TypeInsnNode(Opcodes.CHECKCAST, access.desc));
        code.insert(
            access,
            new MethodInsnNode(
                Opcodes.INVOKEVIRTUAL, access.desc, "clone", "()Ljava/lang/Object;"));
      }
      return;
    }
    if (holder == null) {
      return;
    }
    if (access.getOpcode() == Opcodes.PUTSTATIC) {
      code.set(access, Instructions.call(holder.setter(access.name, access.desc)));
    } else {
      code.insertBefore(access, Instructions.call(holder.getter()));
      code.set(
          access, new FieldInsnNode(Opcodes.GETFIELD, holder.name(), access.name, access.desc));
    }
  }

  private InsnList trigger(String type) {
    InsnList code = new InsnList();
    if (initialised.contains(type)) {
      code.add(Instructions.call(requireNonNull(holders.get(type)).getter()));
      code.add(new InsnNode(Opcodes.POP));
    }
    return code;
  }

  /** What the JVM initialises before a class, in its order. */
  private Stream<ClassNode> initialisedFirst(ClassNode type) {
    if (ClassPool.has(type.access, Opcodes.ACC_INTERFACE)) {
      return Stream.empty();
    }
    Set<ClassNode> first = new LinkedHashSet<>();
    ClassNode parent = pool.find(type.superName);
    if (parent != null && pool.isOwn(parent.name)) {
      first.addAll(initialisedFirst(parent).toList());
      first.add(parent);
    }
    return Stream.concat(first.stream(), withDefaults(type.interfaces)).distinct();
  }

  /** The jar's interfaces at or above these that have default methods, parents first. */
  private Stream<ClassNode> withDefaults(List<String> interfaces) {
    List<ClassNode> ordered = new ArrayList<>();
    addParentsFirst(interfaces, new HashSet<>(), ordered);
    return ordered.stream()
        .filter(face -> face.methods.stream().anyMatch(StaticReplicator::isConcreteInstanceMethod));
  }

  private void addParentsFirst(List<String> names, Set<String> seen, List<ClassNode> ordered) {
    for (String name : names) {
      if (pool.isOwn(name) && seen.add(name)) {
        ClassNode face = requireNonNull(pool.find(name));
        addParentsFirst(face.interfaces, seen, ordered);
        ordered.add(face);
      }
    }
  }

  private static boolean isConcreteInstanceMethod(MethodNode method) {
    return !ClassPool.has(method.access, Opcodes.ACC_ABSTRACT | Opcodes.ACC_STATIC);
  }

  private static boolean hasInitialiser(ClassNode type) {
    return type.methods.stream().anyMatch(method -> method.name.equals(StaticHolder.INITIALISER));
  }

  private static boolean isStatic(FieldNode field) {
    return ClassPool.has(field.access, Opcodes.ACC_STATIC);
  }
}
