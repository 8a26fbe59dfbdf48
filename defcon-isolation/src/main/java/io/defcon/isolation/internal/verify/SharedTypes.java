package io.defcon.isolation.internal.verify;

import io.defcon.Freezable;
import io.defcon.UnitSpec;
import io.defcon.internal.sandbox.UnitLoader;
import io.defcon.isolation.internal.policy.Verdicts;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.InnerClassNode;

/** Checks the host's types that units may use. They are not woven, so they must need no weaving. */
public final class SharedTypes {
  private SharedTypes() {}

  /** Notes every reason why these types, by binary name, cannot be shared. */
  public static void check(Map<String, Class<?>> shared, Verdicts verdicts, ProblemList problems) {
    Map<String, ClassNode> nodes = new TreeMap<>();
    for (Class<?> type : shared.values()) {
      if (!type.isRecord() && !type.isEnum() && !type.isInterface()) {
        problems.add(
            type.getName(), "only records, enums and interfaces can be shared", "make it a record");
      } else if (type.getName().startsWith("java.")
          || type.getClassLoader() instanceof UnitLoader) {
        problems.add(type.getName(), "it is not one of the host's types", "leave it out");
      } else if (!Modifier.isPublic(type.getModifiers())) {
        problems.add(type.getName(), "units could not reach it", "make it public");
      } else {
        readWithHelpers(type, nodes, problems);
        checkStatics(type, problems);
        checkSignatures(type, problems);
        // So that no unit can tell who hashed a constant first.
        int unused = Arrays.hashCode(type.getEnumConstants());
      }
    }
    ClassPool pool = new ClassPool(nodes, Map.of());
    ReferenceVerdicts references = new ReferenceVerdicts(pool, verdicts, Map.of());
    for (ClassNode type : nodes.values()) {
      new Verifier(pool, references, type, Verifier.Origin.SHARED)
          .checkAll()
          .forEach(violation -> violation.addTo(problems));
    }
  }

  /** Whether javac made the class, for a constant's body or for switches. */
  public static boolean isHelper(InnerClassNode inner) {
    return inner.innerName == null
        && ClassPool.has(inner.access, Opcodes.ACC_SYNTHETIC | Opcodes.ACC_ENUM);
  }

  private static void readWithHelpers(
      Class<?> type, Map<String, ClassNode> nodes, ProblemList problems) {
    ClassNode node = ClassPool.read(type, Type.getInternalName(type), 0).orElse(null);
    if (node == null) {
      problems.add(
          type.getName(), "its class file cannot be read", "share a class from a jar or a folder");
      return;
    }
    nodes.put(node.name, node);
    List<ClassNode> helpers =
        node.innerClasses.stream()
            .filter(SharedTypes::isHelper)
            .flatMap(inner -> ClassPool.read(type, inner.name, 0).stream())
            .toList();
    for (ClassNode helper : helpers) {
      nodes.put(helper.name, helper);
      for (FieldNode field : helper.fields) {
        if (ClassPool.has(field.access, Opcodes.ACC_STATIC)
            && !ClassPool.has(field.access, Opcodes.ACC_SYNTHETIC)) {
          refuseStatic(ProblemList.dotted(helper.name), field.name, problems);
        }
      }
    }
  }

  /** A unit's hash tables are of other classes, so none could be passed. */
  private static void checkSignatures(Class<?> type, ProblemList problems) {
    Stream.of(
            Stream.of(type.getMethods()).map(Method::getReturnType),
            Stream.of(type.getMethods()).map(Method::getParameterTypes).flatMap(Stream::of),
            Stream.of(type.getConstructors())
                .map(Constructor::getParameterTypes)
                .flatMap(Stream::of))
        .flatMap(types -> types)
        .filter(named -> HashTables.include(Type.getInternalName(named)))
        .distinct()
        .forEach(
            table ->
                problems.add(
                    type.getName(),
                    "it takes or gives a "
                        + table.getSimpleName()
                        + ", of which units have their own kind",
                    "declare it as a Map or a Set"));
  }

  private static void checkStatics(Class<?> type, ProblemList problems) {
    for (Field field : type.getDeclaredFields()) {
      int modifiers = field.getModifiers();
      boolean compilers = field.isSynthetic() && Modifier.isPrivate(modifiers);
      if (Modifier.isStatic(modifiers)
          && !compilers
          && !(Modifier.isFinal(modifiers) && holdsValue(field))) {
        refuseStatic(type.getName(), field.getName(), problems);
      }
    }
  }

  private static void refuseStatic(String type, String field, ProblemList problems) {
    problems.add(
        type,
        "the static field " + field + " could carry data between units",
        "make it final and give it a value that an event could hold uncopied, or remove it");
  }

  private static boolean holdsValue(Field field) {
    try {
      field.trySetAccessible();
      Object value = field.get(null);
      // A spec takes what an event takes. A list would be copied, so it has to be freezable itself.
      UnitSpec unused = UnitSpec.offered("").config("", value);
      return value instanceof Freezable
          || !(value instanceof Collection || value instanceof Map || value instanceof byte[]);
    } catch (IllegalAccessException | IllegalArgumentException e) {
      return false;
    }
  }
}
