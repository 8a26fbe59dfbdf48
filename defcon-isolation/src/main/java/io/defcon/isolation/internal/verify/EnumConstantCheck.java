package io.defcon.isolation.internal.verify;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Proves that the code which makes an enum's constants is safe to run at load, and leaves them
 * immutable. It may only go forward, and can get hold of nothing that is mutable: so whatever it
 * stores is immutable too. The one array is made last, and goes straight into its field.
 */
final class EnumConstantCheck {
  /**
   * Quick, and immutable if their arguments are. A set is not quick: it hashes all that it holds.
   */
  private static final Pattern FACTORIES =
      Pattern.compile(
          "java\\.lang\\.(Boolean|Byte|Short|Character|Integer|Long|Float|Double)\\.valueOf"
              + "|java\\.math\\.Big(Decimal|Integer)\\.valueOf|new java\\.math\\.BigDecimal"
              + "|java\\.time\\.(Duration|Period|LocalDate|LocalTime|ZoneId)\\.of\\w*"
              + "|java\\.util\\.List\\.of|java\\.lang\\.Class\\.desiredAssertionStatus"
              + "|new java\\.lang\\.Enum");

  private final ClassPool pool;
  private final ReferenceVerdicts references;
  private final Set<String> enums;
  private final Set<Member> constants;

  EnumConstantCheck(
      ClassPool pool, ReferenceVerdicts references, Set<String> enums, Set<Member> constants) {
    this.pool = pool;
    this.references = references;
    this.enums = enums;
    this.constants = constants;
  }

  /** Whether a method of an enum is one of those that {@link #isPlain} looks at. */
  static boolean takesPart(MethodNode method) {
    return method.name.startsWith("<")
        || (method.name.matches("\\$?values") && method.desc.startsWith("()"));
  }

  /** {@code end} stores the array. It is null for a class with no constants of its own. */
  boolean isPlain(ClassNode type, @Nullable FieldInsnNode end) {
    for (MethodNode method : type.methods) {
      if (!takesPart(method)) {
        continue;
      }
      List<AbstractInsnNode> code = List.of(method.instructions.toArray());
      boolean plain =
          switch (method.name) {
            case "<clinit>" -> end == null || isPlainInitialiser(type, method, end);
            case "<init>" -> method.tryCatchBlocks.isEmpty() && isPlainCode(type, code, false);
            case "values" -> method.tryCatchBlocks.isEmpty() && returnsCopy(code, end);
            default ->
                method.tryCatchBlocks.isEmpty()
                    && code.stream().allMatch(step -> fillsArray(type, step));
          };
      if (!plain) {
        return false;
      }
    }
    return true;
  }

  private boolean isPlainInitialiser(ClassNode type, MethodNode method, FieldInsnNode end) {
    InsnList all = method.instructions;
    List<AbstractInsnNode> code = List.of(all.toArray());
    int last = all.indexOf(end);
    int array = last;
    while (array > 0 && fillsArray(type, code.get(array - 1))) {
      array--;
    }
    boolean delegates =
        last > 0
            && code.get(last - 1) instanceof MethodInsnNode call
            && call.getOpcode() == Opcodes.INVOKESTATIC
            && call.owner.equals(type.name)
            && call.name.equals("$values")
            && call.desc.startsWith("()")
            && ClassPool.method(type, new Member(call.owner, call.name, call.desc)) != null;
    Stream<LabelNode> laterTargets =
        Stream.concat(
            code.subList(last, code.size()).stream()
                .flatMap(step -> Instructions.targets(step).stream()),
            method.tryCatchBlocks.stream().flatMap(block -> Stream.of(block.start, block.handler)));
    return isPlainCode(type, code.subList(0, delegates ? last - 1 : array), true)
        && laterTargets.allMatch(label -> all.indexOf(label) > last);
  }

  private boolean isPlainCode(ClassNode type, List<AbstractInsnNode> code, boolean initialiser) {
    Set<AbstractInsnNode> ahead = new HashSet<>(code);
    for (AbstractInsnNode step : code) {
      ahead.remove(step);
      if (!ahead.containsAll(Instructions.targets(step)) || !isPlainStep(type, step, initialiser)) {
        return false;
      }
    }
    return true;
  }

  private boolean isPlainStep(ClassNode type, AbstractInsnNode step, boolean initialiser) {
    int opcode = step.getOpcode();
    if (step instanceof MethodInsnNode call) {
      Member member = new Member(call.owner, call.name, call.desc);
      return (call.name.equals("<init>") && enums.contains(call.owner))
          || (FACTORIES.matcher(member.toString()).matches() && isAllowed(member));
    }
    return switch (opcode) {
      case Opcodes.NEW ->
          ((TypeInsnNode) step).desc.equals("java/math/BigDecimal")
              || (initialiser && enums.contains(((TypeInsnNode) step).desc));
      case Opcodes.GETSTATIC -> readsConstant(step);
      case Opcodes.PUTSTATIC ->
          initialiser
              && ((FieldInsnNode) step).owner.equals(type.name)
              && readsConstant(step)
              && constants.contains(Instructions.reference(step));
      case Opcodes.PUTFIELD -> !initialiser && ((FieldInsnNode) step).owner.equals(type.name);
      case Opcodes.INVOKEDYNAMIC ->
          step instanceof InvokeDynamicInsnNode lambda
              && Instructions.isLambda(lambda)
              && lambda.desc.startsWith("()");
      case Opcodes.RETURN -> !initialiser;
      case Opcodes.CHECKCAST, Opcodes.IFNULL, Opcodes.IFNONNULL -> true;
      // Labels, constants, locals, the stack, arithmetic and jumps.
      default -> opcode <= Opcodes.ASTORE || (opcode >= Opcodes.POP && opcode <= Opcodes.GOTO);
    };
  }

  /**
   * What the JDK, the API and the host's shared types allow of their static fields is immutable.
   */
  private boolean readsConstant(AbstractInsnNode step) {
    Member reference = requireNonNull(Instructions.reference(step));
    Member field = references.rule(reference).declared();
    return !field.descriptor().startsWith("[")
        && (pool.isOwn(field.owner()) ? constants.contains(field) : isAllowed(reference));
  }

  /** None of these can let an array escape, but by leaving it on the stack. */
  private boolean fillsArray(ClassNode type, AbstractInsnNode step) {
    return switch (step.getOpcode()) {
      case -1, Opcodes.DUP, Opcodes.AASTORE, Opcodes.ALOAD, Opcodes.ASTORE, Opcodes.ARETURN -> true;
      case Opcodes.ANEWARRAY ->
          ((TypeInsnNode) step).desc.equals(type.name)
              && Instructions.isSmallNumber(step.getPrevious(), Short.MAX_VALUE);
      case Opcodes.GETSTATIC -> readsConstant(step);
      default -> Instructions.isSmallNumber(step, Short.MAX_VALUE);
    };
  }

  private static boolean returnsCopy(List<AbstractInsnNode> all, @Nullable FieldInsnNode end) {
    List<AbstractInsnNode> code = all.stream().filter(step -> step.getOpcode() >= 0).toList();
    return end != null
        && code.stream()
            .map(AbstractInsnNode::getOpcode)
            .toList()
            .equals(
                List.of(
                    Opcodes.GETSTATIC, Opcodes.INVOKEVIRTUAL, Opcodes.CHECKCAST, Opcodes.ARETURN))
        && Objects.equals(Instructions.reference(code.get(0)), Instructions.reference(end))
        && ((MethodInsnNode) code.get(1)).name.equals("clone");
  }

  private boolean isAllowed(Member reference) {
    return references.rule(reference).verdict().kind() == Verdict.Kind.ALLOW;
  }
}
