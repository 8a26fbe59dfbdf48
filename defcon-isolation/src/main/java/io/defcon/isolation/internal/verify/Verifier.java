package io.defcon.isolation.internal.verify;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/** Checks what each class declares and inherits, and has its code checked. */
public final class Verifier {
  final ClassPool pool;
  final Judge judge;
  final Problems problems;
  final boolean woven;

  /** {@code woven} is false for the host's shared types, whose code runs as it is. */
  public Verifier(ClassPool pool, Judge judge, Problems problems, boolean woven) {
    this.pool = pool;
    this.judge = judge;
    this.problems = problems;
    this.woven = woven;
  }

  /** Notes every violation in the pool's own classes. */
  public void verify() {
    for (ClassNode type : pool.ownClasses()) {
      if (pool.isShared(type.name)) {
        problems.add(type, 0, "the host shares a class of this name", "leave it out of the jar");
      }
      ClassPool.parents(type).forEach(parent -> checkSupertype(type, 0, parent));
      checkInherited(type, 0, pool.superclasses(type), pool.hierarchy(type));
      for (FieldNode field : type.fields) {
        checkName(type, field.name);
      }
      for (MethodNode method : type.methods) {
        checkDeclaration(type, method);
        new CodeCheck(this, type).check(method);
      }
    }
  }

  private void checkDeclaration(ClassNode type, MethodNode method) {
    int line = firstLine(method.instructions.getFirst());
    checkName(type, method.name);
    checkNotFinalizer(type, line, method.name, method.desc);
    if (ClassPool.has(method.access, Opcodes.ACC_NATIVE)) {
      problems.add(
          type, 0, "the native method " + method.name + " would run unchecked", "write it in Java");
    }
    if (!woven && ClassPool.has(method.access, Opcodes.ACC_SYNCHRONIZED)) {
      refuseLock(type, line);
    }
    for (ClassNode parent : pool.superclasses(type)) {
      Member inherited = new Member(parent.name, method.name, method.desc);
      if (!method.name.equals("<init>")
          && ClassPool.inheritable(parent, inherited)
          && judge.onDeclared(inherited).kind() == Verdict.Kind.INTERCEPT) {
        problems.add(
            type,
            line,
            "it overrides " + inherited + ", which the sandbox serves",
            "rename the method");
      }
    }
  }

  private void checkName(ClassNode type, String name) {
    if (name.contains(ClassPool.GENERATED)) {
      problems.add(type, 0, "the name " + name + " is reserved", "rename it");
    }
  }

  void checkNotFinalizer(ClassNode type, int line, String name, String descriptor) {
    if (name.equals("finalize") && descriptor.equals("()V")) {
      problems.add(
          type, line, "a finalizer would run on a thread that all units share", "use Unit.onStop");
    }
  }

  void refuseLock(ClassNode type, int line) {
    problems.add(
        type,
        line,
        "a shared type's locks would let units signal to each other",
        "remove synchronized");
  }

  void checkSupertype(ClassNode type, int line, String parent) {
    require(
        type, line, judge.onSupertype(parent), "extend or implement " + Problems.dotted(parent));
  }

  /**
   * An interface of the jar's own can declare any method, and a call through it lands on whatever
   * the class inherits under that name. So what is inherited must be allowed itself.
   */
  void checkInherited(
      ClassNode type, int line, Set<ClassNode> superclasses, Set<ClassNode> hierarchy) {
    for (ClassNode face : hierarchy) {
      if (!ClassPool.has(face.access, Opcodes.ACC_INTERFACE)) {
        continue;
      }
      for (MethodNode method : face.methods) {
        Member callable = new Member(face.name, method.name, method.desc);
        if (!ClassPool.inheritable(face, callable)
            || judge.onDeclared(callable).kind() != Verdict.Kind.ALLOW) {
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
          if (judge.onDeclared(inherited).kind() != Verdict.Kind.ALLOW) {
            problems.add(
                type,
                line,
                callable + " would reach " + inherited + ", which units may not call that way",
                "rename the method");
          }
        }
      }
    }
  }

  void require(ClassNode type, int line, Verdict verdict, String action) {
    if (verdict.kind() == Verdict.Kind.DENY) {
      problems.add(type, line, "cannot " + action + ": " + verdict.reason(), verdict.instead());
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
