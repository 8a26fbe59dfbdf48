package io.defcon.isolation.internal.load;

import io.defcon.Unit;
import io.defcon.internal.sandbox.SafeText;
import io.defcon.isolation.internal.rewrite.CallSites;
import io.defcon.isolation.internal.rewrite.Rewriting;
import io.defcon.isolation.internal.runtime.StopSwitch;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.EnumRule;
import io.defcon.isolation.internal.verify.JarReader;
import io.defcon.isolation.internal.verify.ProblemList;
import io.defcon.isolation.woven.Poll;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads, verifies, rewrites, scans and defines. Any failure on the way refuses the jar. */
public final class JarPipeline {
  /**
   * A jar that may run.
   *
   * @param units its unit classes by binary name
   * @param ownUnits the names of those that are not a library's
   * @param notices what the host should be told at once
   * @param warnings those, and each thing in its libraries that will not work
   */
  public record Loaded(
      Map<String, Class<? extends Unit>> units,
      List<String> ownUnits,
      List<String> notices,
      List<String> warnings) {}

  private static final class BrokenEnum extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final String name;

    BrokenEnum(String name, ExceptionInInitializerError error) {
      super(error.getCause());
      this.name = name;
    }
  }

  private final PreparedJdk jdk;
  private final CallSites sites;
  private final Map<String, Class<?>> shared;
  private final List<String> ownUnits = new ArrayList<>();
  private final ProblemList inLibraries = new ProblemList();

  private JarPipeline(PreparedJdk jdk, Map<String, Class<?>> shared) {
    this.jdk = jdk;
    this.shared = shared;
    this.sites = jdk.callSites();
  }

  /** The loaded jar, or null with the reasons in {@code problems}. */
  public static @Nullable Loaded load(
      List<Path> jars, PreparedJdk jdk, Map<String, Class<?>> shared, ProblemList problems)
      throws IOException {
    try {
      JarPipeline pipeline = new JarPipeline(jdk, shared);
      JarReader.Contents contents = JarReader.read(jars, problems);
      if (contents.classes().isEmpty()) {
        if (problems.isEmpty()) {
          problems.add(jars.get(0), "it has no classes", "pass the jar of compiled code");
        }
        return null;
      }

      VerifiedJar checked =
          VerifiedJar.verify(contents, shared, jdk.verdicts(), problems, pipeline.inLibraries);
      return problems.isEmpty() ? pipeline.weaveAndDefine(checked) : null;
    } catch (BrokenEnum e) {
      problems.add(
          e.name,
          "making its constants throws " + SafeText.clip(String.valueOf(e.getCause())),
          "correct their arguments");
      return null;
    } catch (MethodTooLargeException e) {
      problems.add(
          ProblemList.dotted(e.getClassName()),
          "the method " + e.getMethodName() + " has no room for the checks",
          "split it");
      return null;
    } catch (RuntimeException
        | LinkageError
        | StackOverflowError
        | AssertionError
        | ClassNotFoundException e) {
      problems.add(
          jars.get(0),
          "its classes could not be prepared (" + SafeText.clip(e.toString()) + ")",
          "build it again with a standard compiler");
      return null;
    }
  }

  private Loaded weaveAndDefine(VerifiedJar checked) throws ClassNotFoundException, IOException {
    EnumRule enums = new EnumRule(checked.pool(), checked.references());
    Map<String, String> literals = literals(checked.pool());
    Map<String, byte[]> classFiles =
        Rewriting.apply(checked.pool(), checked.references(), enums, sites);
    jdk.prepare();
    classFiles.put(ProblemList.dotted(CallSites.NAME), sites.classFile());

    List<String> sharedEnums =
        enums.areShared() ? enums.enums().stream().map(ProblemList::dotted).toList() : List.of();
    ClassLoader loader =
        new JarLoader(
            new JarLoader.Woven(
                classFiles,
                shared,
                literals,
                !enums.areShared(),
                new JarLoader.Eager(jdk.verdicts().reachable(), sharedEnums),
                new StopSwitch(),
                new AtomicBoolean()));
    Class.forName(Poll.class.getName(), true, loader);
    Map<String, Class<? extends Unit>> units =
        link(loader, classFiles.keySet(), checked.fromLibraries());
    // Before any instance exists, so that no unit can tell who used an enum first.
    for (String name : sharedEnums) {
      try {
        EagerInitialisation.initialise(name, loader);
      } catch (ExceptionInInitializerError e) {
        throw new BrokenEnum(name, e);
      }
    }
    return loaded(units, enums);
  }

  private static Map<String, String> literals(ClassPool pool) {
    Stream.Builder<Object> constants = Stream.builder();
    for (ClassNode type : pool.ownClasses()) {
      type.fields.forEach(field -> constants.add(field.value));
      for (MethodNode method : type.methods) {
        method.instructions.forEach(
            step -> constants.add(step instanceof LdcInsnNode load ? load.cst : null));
      }
    }
    return constants
        .build()
        .filter(String.class::isInstance)
        .map(text -> ((String) text).intern())
        .distinct()
        .collect(Collectors.toMap(text -> text, text -> text));
  }

  /** Has the JVM verify every class now, and not when a unit first needs it. Runs none of them. */
  private Map<String, Class<? extends Unit>> link(
      ClassLoader loader, Set<String> names, Set<String> fromLibraries)
      throws ClassNotFoundException {
    Map<String, Class<? extends Unit>> units = new TreeMap<>();
    for (String name : names) {
      Class<?> type = loader.loadClass(name);
      try {
        Constructor<?>[] unused = type.getConstructors(); // Asking for them links the class.
      } catch (NoClassDefFoundError e) {
        if (!fromLibraries.contains(name.replace('.', '/'))) {
          throw e;
        }
        inLibraries.add(
            name, "it names " + e.getMessage() + ", which is missing", "parts of it may throw");
      }
      if (Unit.class.isAssignableFrom(type)) {
        units.put(name, type.asSubclass(Unit.class));
        if (!fromLibraries.contains(name.replace('.', '/'))) {
          ownUnits.add(name);
        }
      }
    }
    return units;
  }

  private Loaded loaded(Map<String, Class<? extends Unit>> units, EnumRule enums) {
    ProblemList slow = new ProblemList();
    for (String name : enums.unshareable()) {
      slow.add(
          ProblemList.dotted(name),
          "this enum's constants may hold state, so each unit gets its own copy of the jar and starts slowly",
          "to avoid that, give them only immutable fields, set from literals");
    }
    List<String> notices = new ArrayList<>(slow.all());
    if (!inLibraries.isEmpty()) {
      notices.add(
          "denied uses in its libraries ("
              + inLibraries.all().size()
              + ") throw if they are reached; UnitJar.warnings lists them");
    }
    return new Loaded(
        units,
        ownUnits,
        notices,
        Stream.concat(slow.all().stream(), inLibraries.all().stream()).toList());
  }
}
