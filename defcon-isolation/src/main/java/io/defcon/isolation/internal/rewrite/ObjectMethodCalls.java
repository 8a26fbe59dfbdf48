package io.defcon.isolation.internal.rewrite;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.runtime.ObjectMethods;
import io.defcon.isolation.internal.runtime.PrintedArguments;
import io.defcon.isolation.internal.verify.Instructions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Sends all that the JDK would hash or print for a unit through {@link ObjectMethods}. */
final class ObjectMethodCalls {
  private static final String OBJECT = "Ljava/lang/Object;";
  private static final String ARRAY = "[" + OBJECT;
  private static final String LIST = "Ljava/util/List;";
  private static final String TEXT = "Ljava/lang/String;";

  private static final Member HASH_OF_CONTENTS = served("hashOfContents", OBJECT, "I");
  private static final Member TEXT_OF_CONTENTS = served("textOfContents", OBJECT, TEXT);

  private static final Member EVENT_TEXT =
      new Member("java/util/EventObject", "toString", "()" + TEXT);

  private static final Member PRINTED = filter("printed", OBJECT);

  /** What the objects and arrays among the arguments go through, by the class and name called. */
  private record Sink(Pattern calls, Member object, Member array) {
    Sink(String calls, String object, String array) {
      this(Pattern.compile(calls), filter(object, OBJECT), filter(array, ARRAY));
    }
  }

  private static final List<Sink> SINKS =
      List.of(
          new Sink("java/util/Arrays\\.deep(ToString|HashCode)", "printed", "deep"),
          new Sink("java/lang/AssertionError\\.<init>", "asserted", "allPrinted"),
          new Sink("java/text/\\w*Format\\.format\\w*", "formatted", "allPrinted"),
          new Sink(
              "java/lang/(String\\.(valueOf|format\\w*)|\\w*StringB\\w+\\.(append|insert))"
                  + "|java/io/Print\\w+\\.(print\\w*|format)|java/util/Formatter\\.format"
                  + "|java/util/(Arrays|Objects)\\.(toString|hash|hashCode)",
              "printed",
              "allHashed"));

  /** Classes whose objects hold no others, and show no identity. */
  private static final Pattern PLAIN =
      Pattern.compile(
          "java/time/(Instant|Duration|Period|(Local|Offset|Zoned)\\w+)|java/lang/(String|Long|Integer|Double|Float|Short|Byte|Boolean|Character)|java/util/UUID|java/math/Big\\w+");

  private static final Pattern CONTAINERS =
      Pattern.compile(
          "java/util/(.*/)?([\\w$]*(Collection|List|Set|Map|Entry|Reference|ReferenceArray)|Vector|Hashtable|\\w*(Queue|Deque))");

  private static final Pattern NAMES =
      Pattern.compile("java/lang/Class\\.\\w+|.*\\.get(Localized)?Message");

  private ObjectMethodCalls() {}

  private static Member served(String name, String argument, String result) {
    return new Member(
        Type.getInternalName(ObjectMethods.class), name, "(" + argument + ")" + result);
  }

  private static Member filter(String name, String type) {
    return new Member(Type.getInternalName(PrintedArguments.class), name, "(" + type + ")" + type);
  }

  /** What stands in for a call through {@code super}, if anything must. */
  private static @Nullable Member forInherited(Member declared) {
    if (declared.owner().equals("java/lang/Enum") && isHashCode(declared)) {
      return served("hash", OBJECT, "I");
    } else if (!CONTAINERS.matcher(declared.owner()).matches()) {
      return null;
    }
    return isHashCode(declared) ? HASH_OF_CONTENTS : isToString(declared) ? TEXT_OF_CONTENTS : null;
  }

  /** Whether one of the JDK's methods would show the identities of what an object holds. */
  static boolean showsContents(Member declared) {
    return declared.equals(EVENT_TEXT) || CONTAINERS.matcher(declared.owner()).matches();
  }

  /** Takes a call, and the member that it leads to. True if the call is replaced. */
  static boolean add(MethodNode method, AbstractInsnNode step, Member called) {
    InsnList code = method.instructions;
    String name = called.owner() + "." + called.name();
    Member replacement = replacement(step, called);
    if (replacement != null) {
      code.set(step, Instructions.call(replacement));
      return true;
    } else if (called.equals(EVENT_TEXT)) {
      code.insert(step, Instructions.call(served("withoutHashes", TEXT, TEXT)));
    } else if (called.descriptor().endsWith(")" + TEXT)
        && (NAMES.matcher(name).matches() || isSuperText(step, called))) {
      code.insert(step, Instructions.call(served("scrubbed", TEXT, TEXT)));
    }
    SINKS.stream()
        .filter(sink -> sink.calls.matcher(name).matches())
        .findFirst()
        .ifPresent(sink -> filterArguments(method, step, called, sink));
    return false;
  }

  private static boolean isSuperText(AbstractInsnNode step, Member called) {
    return step.getOpcode() == Opcodes.INVOKESPECIAL && isToString(called);
  }

  private static @Nullable Member replacement(AbstractInsnNode step, Member called) {
    if (step.getOpcode() == Opcodes.INVOKESPECIAL) {
      return forInherited(called);
    } else if (step.getOpcode() == Opcodes.INVOKESTATIC
        || PLAIN.matcher(called.owner()).matches()) {
      return null;
    } else if (isHashCode(called) && !called.equals(Instructions.HASH_CODE)) {
      return served("hash", OBJECT, "I"); // The aspect serves Object's own.
    }
    return isToString(called) && !called.owner().startsWith("java/lang/StringB")
        ? served("text", OBJECT, TEXT)
        : null;
  }

  private static boolean isHashCode(Member method) {
    return method.name().equals("hashCode") && method.descriptor().equals("()I");
  }

  private static boolean isToString(Member method) {
    return method.name().equals("toString") && method.descriptor().equals("()" + TEXT);
  }

  private static void filterArguments(
      MethodNode method, AbstractInsnNode step, Member called, Sink sink) {
    Type[] types = Type.getArgumentTypes(called.descriptor());
    Map<Integer, Member> filters = new HashMap<>();
    for (int i = 0; i < types.length; i++) {
      String type = types[i].getDescriptor();
      if (type.equals(ARRAY) || (type.equals(OBJECT) && !called.name().equals("hashCode"))) {
        filters.put(i, type.equals(ARRAY) ? sink.array : sink.object);
      } else if (type.equals(LIST)) {
        filters.put(i, filter("listed", LIST));
      }
    }
    CallArguments.filter(method, step, called.descriptor(), filters);
  }

  /** The same for a concatenation, whose arguments then become plain objects. */
  static void add(MethodNode method, InvokeDynamicInsnNode site) {
    if (!site.bsm.getOwner().equals("java/lang/invoke/StringConcatFactory")) {
      return;
    }
    Type[] types = Type.getArgumentTypes(site.desc);
    Map<Integer, Member> filters = new HashMap<>();
    for (int i = 0; i < types.length; i++) {
      if (types[i].getSort() >= Type.ARRAY
          && !PLAIN.matcher(types[i].getInternalName()).matches()) {
        filters.put(i, PRINTED);
        types[i] = Type.getType(OBJECT);
      }
    }
    site.desc = Type.getMethodDescriptor(Type.getReturnType(site.desc), types);
    CallArguments.filter(method, site, site.desc, filters);
  }
}
