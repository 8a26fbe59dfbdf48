package io.defcon.isolation.internal.load;

import io.defcon.Unit;
import io.defcon.internal.spi.Text;
import io.defcon.isolation.internal.policy.Verdicts;
import io.defcon.isolation.internal.rewrite.CallSites;
import io.defcon.isolation.internal.rewrite.Normaliser;
import io.defcon.isolation.internal.rewrite.OutputScan;
import io.defcon.isolation.internal.rewrite.StaticReplicator;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.EnumRule;
import io.defcon.isolation.internal.verify.JarReader;
import io.defcon.isolation.internal.verify.Judge;
import io.defcon.isolation.internal.verify.Problems;
import io.defcon.isolation.internal.verify.Verifier;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.tree.ClassNode;

/** Reads, verifies, rewrites, scans and defines. Any failure on the way refuses the jar. */
public final class Pipeline {
  /**
   * A jar that may run.
   *
   * @param units its unit classes by binary name
   * @param warnings what will make it slower than it could be
   */
  public record Loaded(Map<String, Class<? extends Unit>> units, List<String> warnings) {}

  private Pipeline() {}

  /** The loaded jar, or null with the reasons in {@code problems}. */
  public static @Nullable Loaded load(
      List<Path> jars, Map<String, Class<?>> shared, Problems problems) throws IOException {
    Verdicts verdicts = Verdicts.shipped();
    int jdk = Runtime.version().feature();
    if (!verdicts.covers(jdk)) {
      problems.add(
          "JDK " + jdk,
          "the list of what units may call does not cover it",
          "run on a JDK from " + verdicts.releases());
      return null;
    }
    try {
      ClassPool pool = new ClassPool(JarReader.read(jars, problems), shared);
      if (pool.ownClasses().isEmpty() && problems.isEmpty()) {
        problems.add(jars.get(0), "it has no classes", "pass the jar of compiled code");
      }
      Judge judge = new Judge(pool, verdicts);
      new Verifier(pool, judge, problems, true).verify();
      return problems.isEmpty() ? weaveAndDefine(pool, judge, shared) : null;
    } catch (RuntimeException
        | LinkageError
        | StackOverflowError
        | AssertionError
        | ClassNotFoundException e) {
      problems.add(
          jars.get(0),
          "its classes could not be prepared (" + Text.clip(e.toString()) + ")",
          "build it again with a standard compiler");
      return null;
    }
  }

  private static Loaded weaveAndDefine(ClassPool pool, Judge judge, Map<String, Class<?>> shared)
      throws ClassNotFoundException {
    EnumRule enums = new EnumRule(pool);
    CallSites sites = CallSites.shipped();
    Normaliser normaliser = new Normaliser(judge, sites);
    pool.ownClasses().forEach(normaliser::normalise);

    Map<String, byte[]> classFiles = new HashMap<>();
    classFiles.put(Problems.dotted(CallSites.NAME), sites.classFile());
    new StaticReplicator(pool, judge, enums.enums())
        .replicate()
        .forEach((name, bytes) -> classFiles.put(Problems.dotted(name), bytes));
    OutputScan scan = new OutputScan(judge, sites, enums.enums());
    for (ClassNode type : pool.ownClasses()) {
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      type.accept(writer);
      byte[] bytes = writer.toByteArray();
      scan.scan(bytes);
      classFiles.put(Problems.dotted(type.name), bytes);
    }

    boolean onePerInstance = !enums.unshareable().isEmpty();
    ClassLoader loader = new JarLoader(classFiles, shared, onePerInstance);
    Map<String, Class<? extends Unit>> units = link(loader, classFiles.keySet());
    if (!onePerInstance) {
      initialiseEnums(loader, enums.enums());
    }
    return new Loaded(units, enums.unshareable().stream().map(Pipeline::warning).toList());
  }

  /** Has the JVM verify every class now, and not when a unit first needs it. Runs none of them. */
  private static Map<String, Class<? extends Unit>> link(ClassLoader loader, Set<String> names)
      throws ClassNotFoundException {
    Map<String, Class<? extends Unit>> units = new TreeMap<>();
    for (String name : names) {
      Class<?> type = loader.loadClass(name);
      Constructor<?>[] unused = type.getConstructors(); // Asking for them links the class.
      if (Unit.class.isAssignableFrom(type)) {
        units.put(name, type.asSubclass(Unit.class));
      }
    }
    return units;
  }

  /** Before any instance exists, so that no unit can tell who used an enum, or hashed it, first. */
  private static void initialiseEnums(ClassLoader loader, Set<String> names)
      throws ClassNotFoundException {
    for (String name : names) {
      int unused =
          Arrays.hashCode(Class.forName(Problems.dotted(name), true, loader).getEnumConstants());
    }
  }

  private static String warning(String enumName) {
    return "the enum "
        + Problems.dotted(enumName)
        + " may hold state, so each unit gets its own copy of the jar and starts slowly."
        + " To avoid that, give it only constants, with fields that are primitives or strings.";
  }
}
