package io.defcon.isolation.internal.verify;

import io.defcon.isolation.internal.policy.Member;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Decides whether a jar's enums can be shared by all its instances.
 *
 * <p>The JDK caches an enum's constants in its {@code Class}, so they cannot be replicated like
 * other statics. They are shared if {@link EnumConstantCheck} proves them immutable and nothing
 * else writes to them. The rest of such an enum's statics are replicated. A jar with any other enum
 * is loaded again for each instance, and its enums then keep all their statics.
 */
public final class EnumRule {
  static final String ENUM = "java/lang/Enum";

  private final ClassPool pool;
  private final Set<String> enums = new TreeSet<>();
  private final Set<String> unshareable = new TreeSet<>();

  /** For each enum, the instruction of its initialiser that stores the array of its constants. */
  private final Map<String, FieldInsnNode> ends = new HashMap<>();

  /** The static fields that are set up to there. */
  private final Set<Member> constants = new HashSet<>();

  /** Examines the pool's own classes. */
  public EnumRule(ClassPool pool, ReferenceVerdicts references) {
    this.pool = pool;
    List<ClassNode> types =
        pool.ownClasses().stream()
            .filter(
                type ->
                    pool.superclasses(type).stream().anyMatch(parent -> parent.name.equals(ENUM)))
            .toList();
    types.forEach(this::findConstants);
    EnumConstantCheck making = new EnumConstantCheck(pool, references, enums, constants);
    for (ClassNode type : types) {
      if (hasInitialisedInterface(type) || !making.isPlain(type, ends.get(type.name))) {
        unshareable.add(type.name);
      }
    }
    if (!enums.isEmpty()) {
      pool.ownClasses()
          .forEach(type -> type.methods.forEach(method -> findTampering(type, method)));
    }
  }

  /** The enums, and the classes of their constants' bodies. */
  public Set<String> enums() {
    return enums;
  }

  /** Whether a class is one of {@link #enums}. */
  public boolean isEnum(String name) {
    return enums.contains(name);
  }

  /** Those that make the jar need a loader for each instance. */
  public Set<String> unshareable() {
    return unshareable;
  }

  /** Whether all instances use one copy of the jar. */
  public boolean areShared() {
    return unshareable.isEmpty();
  }

  /** Whether a static field is not to be replicated. */
  public boolean staysStatic(Member field) {
    return areShared() ? constants.contains(field) : enums.contains(field.owner());
  }

  /** The last instruction of an enum's initialiser that runs at load, or null if none does. */
  public @Nullable FieldInsnNode endOfConstants(String enumName) {
    return ends.get(enumName);
  }

  /** Whether a method runs before there is an instance. It has been proved to end. */
  public boolean runsAtLoad(String owner, MethodNode method) {
    return areShared() && enums.contains(owner) && EnumConstantCheck.takesPart(method);
  }

  private void findConstants(ClassNode type) {
    enums.add(type.name);
    Set<Member> assigned = new HashSet<>();
    MethodNode initialiser = ClassPool.method(type, new Member(type.name, "<clinit>", "()V"));
    for (AbstractInsnNode step : initialiser == null ? new InsnList() : initialiser.instructions) {
      if (step.getOpcode() == Opcodes.PUTSTATIC
          && step instanceof FieldInsnNode store
          && store.owner.equals(type.name)) {
        assigned.add(new Member(store.owner, store.name, store.desc));
        if (store.desc.equals("[L" + type.name + ";")) {
          ends.put(type.name, store);
          assigned.stream()
              .filter(field -> ClassPool.field(type, field) != null)
              .forEach(constants::add);
          return;
        }
      }
    }
  }

  /**
   * An interface's initialiser has to run in an instance, and may have to run before the enum's.
   */
  private boolean hasInitialisedInterface(ClassNode type) {
    return pool.hierarchy(type).stream()
        .filter(parent -> pool.isOwn(parent.name) && !enums.contains(parent.name))
        .flatMap(parent -> parent.methods.stream())
        .anyMatch(method -> method.name.equals("<clinit>"));
  }

  /**
   * {@code final} proves nothing: before Java 9 any method of the class may write such a field. A
   * constructor may write fields, so none may be called after load.
   */
  private void findTampering(ClassNode type, MethodNode method) {
    FieldInsnNode end = method.name.equals("<clinit>") ? ends.get(type.name) : null;
    boolean atLoad = end != null;
    for (AbstractInsnNode step : method.instructions) {
      if (step instanceof FieldInsnNode access && !atLoad) {
        for (Member field : pool.resolve(new Member(access.owner, access.name, access.desc))) {
          boolean constructing = field.owner().equals(type.name) && method.name.equals("<init>");
          blameIf(step.getOpcode() == Opcodes.PUTFIELD && !constructing, field.owner());
          blameIf(
              step.getOpcode() == Opcodes.PUTSTATIC && constants.contains(field), field.owner());
        }
      } else if (step instanceof TypeInsnNode typed) {
        blameIf(step.getOpcode() == Opcodes.NEW && !atLoad, typed.desc);
      } else if (step instanceof InvokeDynamicInsnNode lambda && Instructions.isLambda(lambda)) {
        Handle target = (Handle) lambda.bsmArgs[1];
        blameIf(target.getTag() == Opcodes.H_NEWINVOKESPECIAL, target.getOwner());
      }
      atLoad &= step != end;
    }
  }

  private void blameIf(boolean tampered, String type) {
    if (tampered && enums.contains(type)) {
      unshareable.add(type);
    }
  }
}
