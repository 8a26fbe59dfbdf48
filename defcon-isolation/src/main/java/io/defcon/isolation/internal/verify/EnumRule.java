package io.defcon.isolation.internal.verify;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.policy.Member;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Decides whether a jar's enums can be shared by all its instances.
 *
 * <p>The JDK caches an enum's constants in its {@code Class}, so they cannot be replicated like
 * other statics. They are shared if they are provably immutable, and made by straight-line code
 * that is safe to run at load. A jar with any other enum is loaded again for each instance.
 */
public final class EnumRule {
  private static final String ENUM = "java/lang/Enum";

  private final ClassPool pool;
  private final Set<String> enums = new TreeSet<>();
  private final Set<String> unshareable = new TreeSet<>();

  /** Examines the pool's own classes. */
  public EnumRule(ClassPool pool) {
    this.pool = pool;
    for (ClassNode type : pool.ownClasses()) {
      if (pool.superclasses(type).stream().anyMatch(parent -> parent.name.equals(ENUM))) {
        enums.add(type.name);
      }
    }
    for (ClassNode type : pool.ownClasses()) {
      if (enums.contains(type.name) && !isPlain(type)) {
        unshareable.add(type.name);
      }
      type.methods.forEach(method -> findTampering(type, method));
    }
  }

  /** The enums, and the classes of their constants' bodies. Their statics stay real. */
  public Set<String> enums() {
    return enums;
  }

  /** Those that make the jar need a loader for each instance. */
  public Set<String> unshareable() {
    return unshareable;
  }

  private boolean isPlain(ClassNode type) {
    // An interface's initialiser has to run in an instance, and may have to run before the enum's.
    if (pool.hierarchy(type).stream()
        .filter(parent -> pool.isOwn(parent.name) && !enums.contains(parent.name))
        .flatMap(parent -> parent.methods.stream())
        .anyMatch(method -> method.name.equals("<clinit>"))) {
      return false;
    }
    for (FieldNode field : type.fields) {
      boolean scalar = field.desc.length() == 1 || field.desc.equals("Ljava/lang/String;");
      boolean constants =
          field.desc.equals("L" + type.name + ";") || field.desc.equals("[L" + type.name + ";");
      if (!scalar && !(constants && ClassPool.has(field.access, Opcodes.ACC_STATIC))) {
        return false;
      }
    }
    for (MethodNode method : type.methods) {
      boolean straight = method.tryCatchBlocks.isEmpty();
      boolean plain =
          switch (method.name) {
            case "<init>" -> straight && isPlainConstructor(code(method));
            case "<clinit>", "$values" ->
                straight && code(method).stream().allMatch(step -> isPlainStep(type, method, step));
            case "values" -> !method.desc.startsWith("()") || returnsCopy(type, method);
            default -> true;
          };
      if (!plain) {
        return false;
      }
    }
    return true;
  }

  /** Passes its arguments up, and stores arguments or constants in its own fields. */
  private boolean isPlainConstructor(List<AbstractInsnNode> code) {
    for (int i = 0; i < code.size(); i++) {
      AbstractInsnNode step = code.get(i);
      boolean storesInThis =
          step.getOpcode() == Opcodes.PUTFIELD
              && i >= 2
              && code.get(i - 2) instanceof VarInsnNode target
              && target.var == 0
              && isPush(code.get(i - 1));
      if (!storesInThis
          && !isPush(step)
          && !isEnumConstructorCall(step)
          && step.getOpcode() != Opcodes.RETURN) {
        return false;
      }
    }
    return true;
  }

  private boolean isPlainStep(ClassNode type, MethodNode method, AbstractInsnNode step) {
    boolean initialiser = method.name.equals("<clinit>");
    return switch (step.getOpcode()) {
      case Opcodes.DUP, Opcodes.AASTORE, Opcodes.RETURN, Opcodes.ARETURN -> true;
      case Opcodes.ANEWARRAY -> step.getPrevious() != null && isSmallNumber(step.getPrevious());
      case Opcodes.NEW -> initialiser && enums.contains(((TypeInsnNode) step).desc);
      case Opcodes.GETSTATIC, Opcodes.PUTSTATIC -> isDeclaredBy(type, step);
      case Opcodes.INVOKESTATIC ->
          initialiser && ((MethodInsnNode) step).name.equals("$values") && isDeclaredBy(type, step);
      default -> isPush(step) || isEnumConstructorCall(step);
    };
  }

  private boolean returnsCopy(ClassNode type, MethodNode method) {
    List<AbstractInsnNode> code = code(method);
    return method.tryCatchBlocks.isEmpty()
        && code.stream()
            .map(AbstractInsnNode::getOpcode)
            .toList()
            .equals(
                List.of(
                    Opcodes.GETSTATIC, Opcodes.INVOKEVIRTUAL, Opcodes.CHECKCAST, Opcodes.ARETURN))
        && isDeclaredBy(type, code.get(0))
        && ((FieldInsnNode) code.get(0)).desc.startsWith("[")
        && ((MethodInsnNode) code.get(1)).name.equals("clone");
  }

  private boolean isDeclaredBy(ClassNode type, AbstractInsnNode step) {
    return pool.resolve(requireNonNull(Instructions.reference(step))).stream()
        .allMatch(member -> member.owner().equals(type.name));
  }

  /** {@code final} proves nothing: before Java 9 any method of the class may write such a field. */
  private void findTampering(ClassNode type, MethodNode method) {
    for (AbstractInsnNode step : method.instructions) {
      if (!(step instanceof FieldInsnNode access)) {
        continue;
      }
      for (Member field : pool.resolve(new Member(access.owner, access.name, access.desc))) {
        boolean own = field.owner().equals(type.name);
        boolean harmless =
            switch (step.getOpcode()) {
              case Opcodes.PUTFIELD -> own && method.name.equals("<init>");
              case Opcodes.PUTSTATIC -> own && method.name.equals("<clinit>");
              case Opcodes.GETSTATIC ->
                  !access.desc.startsWith("[")
                      || (own && method.name.equals("values") && returnsCopy(type, method));
              default -> true;
            };
        if (!harmless && enums.contains(field.owner())) {
          unshareable.add(field.owner());
        }
      }
    }
  }

  private boolean isEnumConstructorCall(AbstractInsnNode step) {
    return step instanceof MethodInsnNode call
        && call.name.equals("<init>")
        && (call.owner.equals(ENUM) || enums.contains(call.owner));
  }

  private static boolean isSmallNumber(AbstractInsnNode step) {
    return step.getOpcode() >= Opcodes.ICONST_0 && step.getOpcode() <= Opcodes.SIPUSH;
  }

  /** A constant, or a load from a local variable. */
  private static boolean isPush(AbstractInsnNode step) {
    return step.getOpcode() >= Opcodes.ACONST_NULL && step.getOpcode() <= Opcodes.ALOAD;
  }

  private static List<AbstractInsnNode> code(MethodNode method) {
    return Stream.of(method.instructions.toArray()).filter(step -> step.getOpcode() >= 0).toList();
  }
}
