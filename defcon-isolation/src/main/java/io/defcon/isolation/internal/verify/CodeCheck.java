package io.defcon.isolation.internal.verify;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Checks every reference in the code of one method. */
final class CodeCheck {
  private final Verifier verifier;
  private int line;

  CodeCheck(Verifier verifier) {
    this.verifier = verifier;
  }

  void check(MethodNode method) {
    // A denied class whose constructor is called is reported once, by that call. In a library each
    // instruction is replaced, so each is reported.
    Set<String> constructed = new HashSet<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof MethodInsnNode call
          && call.name.equals("<init>")
          && verifier.origin != Verifier.Origin.LIBRARY) {
        constructed.add(call.owner);
      }
    }
    for (AbstractInsnNode instruction : method.instructions) {
      verifier.at = instruction;
      Member reference = Instructions.reference(instruction);
      if (reference != null) {
        use(
            reference,
            Instructions.canBeRedirected(
                instruction, verifier.references.rule(reference).declared()));
      } else if (instruction instanceof LineNumberNode number) {
        line = number.line;
      } else if (instruction instanceof TypeInsnNode typed && !constructed.contains(typed.desc)) {
        name(typed.desc);
      } else if (instruction instanceof MultiANewArrayInsnNode array) {
        name(array.desc);
      } else if (instruction instanceof LdcInsnNode constant) {
        constant(constant.cst);
      } else if (instruction instanceof InvokeDynamicInsnNode site) {
        dynamic(site);
      } else if (instruction.getOpcode() == Opcodes.MONITORENTER
          && verifier.origin == Verifier.Origin.SHARED) {
        verifier.refuseLock(line);
      }
    }
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      if (block.type != null) {
        verifier.at = block;
        line = Verifier.firstLine(block.handler);
        name(block.type);
      }
    }
  }

  private void use(Member reference, boolean canBeRedirected) {
    ReferenceVerdicts.Ruling ruling = verifier.references.rule(reference);
    verifier.require(line, ruling.verdict(), "use " + ruling.declared());
    if (ruling.verdict().kind() != Verdict.Kind.INTERCEPT
        || (verifier.origin == Verifier.Origin.SHARED && isOnlyGuarded(ruling.declared()))) {
      return;
    }
    if (verifier.origin == Verifier.Origin.SHARED) {
      refuse(
          "a shared type cannot use " + ruling.declared() + ", which differs for each unit",
          "take the value as an argument");
    } else if (!canBeRedirected) {
      refuse(
          ruling.declared() + " cannot be served for each unit in this form",
          "call it directly, and not through super");
    }
  }

  /**
   * The aspect only bounds the cost of these, or steadies their result. The host may use them as
   * they are.
   */
  private static boolean isOnlyGuarded(Member member) {
    return member.name().equals("hashCode")
        || member.owner().startsWith("java/math/")
        || member.owner().startsWith("java/util/regex/")
        || member.owner().matches("java/util/stream/(Int|Long)Stream")
        || (member.owner().equals("java/lang/String") && !member.name().equals("intern"));
  }

  private void name(String className) {
    verifier.require(
        line, verifier.references.onType(className), "use " + ProblemList.dotted(className));
  }

  private void constant(Object value) {
    if (value instanceof Type named && named.getSort() != Type.METHOD) {
      name(named.getInternalName());
    } else if (!(value instanceof String || value instanceof Number)) {
      refuse(
          "a method handle or computed constant would get round the checks",
          "use a plain call or a lambda");
    }
  }

  /**
   * Each bootstrap method is let through only with arguments of the shape that compilers give it.
   */
  private void dynamic(InvokeDynamicInsnNode site) {
    Handle bootstrap = site.bsm;
    List<Object> arguments = List.of(site.bsmArgs);
    String name =
        bootstrap.getTag() == Opcodes.H_INVOKESTATIC
            ? bootstrap.getOwner() + "." + bootstrap.getName()
            : "";
    switch (name) {
      case Instructions.LAMBDAS + ".metafactory", Instructions.LAMBDAS + ".altMetafactory" ->
          lambda(site, arguments);
      case "java/lang/invoke/StringConcatFactory.makeConcat",
          "java/lang/invoke/StringConcatFactory.makeConcatWithConstants" ->
          arguments.forEach(this::constant);
      case "java/lang/runtime/ObjectMethods.bootstrap" -> arguments.forEach(this::recordArgument);
      case "java/lang/runtime/SwitchBootstraps.typeSwitch",
          "java/lang/runtime/SwitchBootstraps.enumSwitch" ->
          arguments.forEach(this::caseLabel);
      default ->
          refuse(
              "the bootstrap method "
                  + Instructions.reference(bootstrap)
                  + " would get round the checks",
              "use a plain call or a lambda");
    }
  }

  private void lambda(InvokeDynamicInsnNode site, List<Object> arguments) {
    if (arguments.size() < 3
        || !(arguments.get(1) instanceof Handle target)
        || target.getTag() < Opcodes.H_INVOKEVIRTUAL) {
      refuse("a lambda has no method as its body", "build the jar again");
      return;
    }
    use(Instructions.reference(target), target.getTag() != Opcodes.H_INVOKESPECIAL);
    List<String> faces = new ArrayList<>(List.of(Type.getReturnType(site.desc).getInternalName()));
    for (int i = 0; i < arguments.size(); i++) {
      if (arguments.get(i) instanceof Type named && named.getSort() == Type.METHOD) {
        verifier.checkNotFinalizer(line, site.name, named.getDescriptor());
      } else if (arguments.get(i) instanceof Type marker) {
        faces.add(marker.getInternalName());
      } else if (i != 1) {
        constant(arguments.get(i));
      }
    }
    faces.forEach(face -> verifier.checkSupertype(line, face));
    ClassPool pool = verifier.pool;
    Set<ClassNode> hierarchy =
        pool.hierarchy(faces.stream().map(pool::find).filter(Objects::nonNull).toList());
    verifier.checkInherited(line, Set.of(requireNonNull(pool.find(ClassPool.OBJECT))), hierarchy);
    if (ClassPool.isCharSequence(hierarchy)) {
      refuse(
          "a lambda cannot be a CharSequence, since its text would be its identity", "use a class");
    }
    if (target.getTag() == Opcodes.H_INVOKESPECIAL
        && verifier.origin != Verifier.Origin.SHARED
        && !pool.isOwn(
            verifier.references.rule(Instructions.reference(target)).declared().owner())) {
      refuse("a lambda's body is an inherited method", "build the jar again");
    }
  }

  private void recordArgument(Object argument) {
    if (argument instanceof Handle getter && getter.getTag() == Opcodes.H_GETFIELD) {
      use(Instructions.reference(getter), false);
    } else {
      constant(argument);
    }
  }

  private void caseLabel(Object argument) {
    if (argument instanceof ConstantDynamic constant
        && describes(constant, "java/lang/Enum$EnumDesc", 3)
        && constant.getBootstrapMethodArgument(2) instanceof String
        && constant.getBootstrapMethodArgument(1) instanceof ConstantDynamic owner
        && describes(owner, "java/lang/constant/ClassDesc", 2)
        && owner.getBootstrapMethodArgument(1) instanceof String enumName) {
      name(enumName.replace('.', '/'));
    } else {
      constant(argument);
    }
  }

  /**
   * {@code ConstantBootstraps.invoke} keeps any result for the class, so only these two may pass.
   */
  private static boolean describes(ConstantDynamic constant, String factory, int arguments) {
    Handle bootstrap = constant.getBootstrapMethod();
    return bootstrap.getOwner().equals("java/lang/invoke/ConstantBootstraps")
        && bootstrap.getName().equals("invoke")
        && constant.getBootstrapMethodArgumentCount() == arguments
        && constant.getBootstrapMethodArgument(0) instanceof Handle call
        && call.getOwner().equals(factory)
        && call.getName().equals("of");
  }

  private void refuse(String reason, String instead) {
    verifier.refuse(line, reason, instead);
  }
}
