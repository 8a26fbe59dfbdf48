package io.defcon.isolation.internal.verify;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Checks what one class declares and inherits, and has its code checked. */
public final class Verifier {
  /** Where a class comes from. */
  public enum Origin {
    UNIT,
    LIBRARY,
    /** One of the host's types, whose code runs as it is. */
    SHARED
  }

  final ClassPool pool;
  final ReferenceVerdicts references;
  final Origin origin;
  private final ClassNode type;
  private final List<Violation> violations = new ArrayList<>();

  /** What is being looked at, in the terms of {@link Violation}. */
  private @Nullable MethodNode inMethod;

  @Nullable Object at;

  /** Makes one for a single use. */
  public Verifier(ClassPool pool, ReferenceVerdicts references, ClassNode type, Origin origin) {
    this.pool = pool;
    this.references = references;
    this.type = type;
    this.origin = origin;
  }

  /** Every violation. */
  public List<Violation> checkAll() {
    checkClass();
    for (MethodNode method : type.methods) {
      inMethod = method;
      at = null;
      if (ClassPool.has(method.access, Opcodes.ACC_NATIVE)) {
        refuse(0, "the native method " + method.name + " would run unchecked", "write it in Java");
      }
      new CodeCheck(this).check(method);
    }
    return violations;
  }

  /** The violations that no change to a method's code could mend. */
  public List<Violation> checkClass() {
    if (pool.isShared(type.name)) {
      refuse(0, "the host shares a class of this name", "leave it out of the jar");
    }
    ClassPool.parents(type).forEach(parent -> checkSupertype(0, parent));
    checkInherited(0, pool.superclasses(type), pool.hierarchy(type));
    type.fields.forEach(field -> checkName(field.name));
    type.methods.forEach(this::checkDeclaration);
    return violations;
  }

  void refuse(int line, String reason, String instead) {
    violations.add(new Violation(type, line, inMethod, at, reason, instead));
  }

  private void checkDeclaration(MethodNode method) {
    int line = firstLine(method.instructions.getFirst());
    checkName(method.name);
    checkNotFinalizer(line, method.name, method.desc);
    if (ClassPool.has(method.access, Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)
        && (method.name + method.desc)
            .matches("hashCode\\(\\)I|toString\\(\\)Ljava/lang/String;")) {
      refuse(line, "its " + method.name + " hides Object's and does not override it", "rename it");
    }
    if (origin == Origin.SHARED && ClassPool.has(method.access, Opcodes.ACC_SYNCHRONIZED)) {
      refuseLock(line);
    }
    for (ClassNode parent : pool.superclasses(type)) {
      Member inherited = new Member(parent.name, method.name, method.desc);
      if (!method.name.equals("<init>")
          && ClassPool.inheritable(parent, inherited)
          && !inherited.equals(Instructions.HASH_CODE)
          && references.onDeclared(inherited).kind() == Verdict.Kind.INTERCEPT) {
        refuse(
            line, "it overrides " + inherited + ", which the sandbox serves", "rename the method");
      }
    }
  }

  private void checkName(String name) {
    if (name.contains(ClassPool.GENERATED)) {
      refuse(0, "the name " + name + " is reserved", "rename it");
    }
  }

  void checkNotFinalizer(int line, String name, String descriptor) {
    if (name.equals("finalize") && descriptor.equals("()V")) {
      refuse(line, "a finalizer would run on a thread that all units share", "use Unit.onStop");
    }
  }

  void refuseLock(int line) {
    refuse(
        line, "a shared type's locks would let units signal to each other", "remove synchronized");
  }

  void checkSupertype(int line, String parent) {
    require(
        line, references.onSupertype(parent), "extend or implement " + ProblemList.dotted(parent));
  }

  /**
   * An interface of the jar's own can declare any method, and a call through it lands on whatever
   * the class inherits under that name. So what is inherited must be allowed itself.
   */
  void checkInherited(int line, Set<ClassNode> superclasses, Set<ClassNode> hierarchy) {
    for (ClassNode face : hierarchy) {
      if (!ClassPool.has(face.access, Opcodes.ACC_INTERFACE)) {
        continue;
      }
      for (MethodNode method : face.methods) {
        Member callable = new Member(face.name, method.name, method.desc);
        if (!ClassPool.inheritable(face, callable)
            || references.onDeclared(callable).kind() != Verdict.Kind.ALLOW) {
          continue;
        }
        List<ClassNode> selected =
            superclasses.stream()
                .filter(parent -> !ClassPool.has(parent.access, Opcodes.ACC_INTERFACE))
                .filter(parent -> ClassPool.inheritable(parent, callable))
                .findFirst()
                .map(List::of)
                .orElseGet(() -> pool.mostSpecific(hierarchy, callable));
        for (ClassNode parent : selected) {
          Member inherited = new Member(parent.name, method.name, method.desc);
          if (references.onDeclared(inherited).kind() != Verdict.Kind.ALLOW
              && !inherited.equals(Instructions.HASH_CODE)) {
            refuse(
                line,
                callable + " would reach " + inherited + ", which units may not call that way",
                "rename the method");
          }
        }
      }
    }
  }

  void require(int line, Verdict verdict, String action) {
    if (verdict.kind() == Verdict.Kind.DENY) {
      refuse(line, "cannot " + action + ": " + verdict.reason(), verdict.instead());
    }
  }

  /** The first source line that is recorded from an instruction on, or 0. */
  static int firstLine(@Nullable AbstractInsnNode from) {
    for (AbstractInsnNode step = from; step != null; step = step.getNext()) {
      if (step instanceof LineNumberNode line) {
        return line.line;
      }
    }
    return 0;
  }
}
