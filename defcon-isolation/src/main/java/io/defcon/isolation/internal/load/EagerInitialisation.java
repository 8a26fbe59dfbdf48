package io.defcon.isolation.internal.load;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.policy.Verdicts;
import io.defcon.isolation.internal.runtime.ZoneNames;
import io.defcon.isolation.internal.verify.ProblemList;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.DayOfWeek;
import java.time.temporal.WeekFields;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;

/**
 * Does, before any unit runs, what would otherwise be done by whichever unit came first. A class
 * whose initialiser overflowed that unit's stack would stay broken for the whole JVM.
 */
final class EagerInitialisation {
  private static final System.Logger LOGGER = System.getLogger("io.defcon");

  /** With its context, they name all that a unit can call of the runtime. */
  private static final List<String> ENTRANCES =
      List.of(
          "io/defcon/isolation/internal/runtime/Interceptors",
          "io/defcon/isolation/internal/runtime/PrintedArguments",
          "io/defcon/isolation/internal/runtime/Statics",
          "io/defcon/isolation/internal/runtime/Nans",
          "io/defcon/isolation/internal/runtime/ZoneNames",
          "io/defcon/isolation/internal/runtime/ReusedExceptions",
          "io/defcon/isolation/internal/runtime/Denials");

  private static final int CLASS_CONSTANT = 7;

  /**
   * Each has two spellings, and the JDK's cache would show which was used first while it is kept.
   */
  @SuppressWarnings("UnusedVariable")
  private static final List<Locale> KEPT =
      List.of(
          Locale.forLanguageTag("th-TH-x-lvariant-TH"),
          Locale.forLanguageTag("ja-JP-x-lvariant-JP"));

  private EagerInitialisation() {}

  static void run(Verdicts verdicts) {
    initialiseJdk(verdicts.reachable());
    initialiseRuntime("io/defcon/internal/deploy/Deployments");
    Stream.of(Locale.Category.values()).map(Locale::getDefault).forEach(ZoneNames::settled);
    if (!verdicts.isOfRunningBuild()) {
      LOGGER.log(
          System.Logger.Level.WARNING,
          "This build of the JDK ("
              + Runtime.version()
              + ") differs from the one that the sandbox's verdicts were made on."
              + " 'bin/analyse check' tells whether any verdict changes.");
    }
  }

  static void initialiseJdk(Collection<String> names) {
    names.forEach(name -> initialiseIfPresent(name, null));
    hashWeekFields();
    TableLoader.ONE.prepare();
  }

  /**
   * A parsed date keeps its fields in one of the JDK's own tables, and prints them in its order.
   */
  private static void hashWeekFields() {
    for (DayOfWeek first : DayOfWeek.values()) {
      for (int days = 1; days <= DayOfWeek.values().length; days++) {
        WeekFields week = WeekFields.of(first, days);
        int unused =
            Objects.hash(
                week.dayOfWeek(),
                week.weekOfMonth(),
                week.weekOfYear(),
                week.weekOfWeekBasedYear(),
                week.weekBasedYear());
      }
    }
  }

  /** Takes the internal name of a class that leads to all the code that a unit's call can run. */
  static void initialiseRuntime(String root) {
    StackHeadroom.PROBE.reserve();
    StackHeadroom.PROBE.reserveLittle();
    ClassLoader loader = EagerInitialisation.class.getClassLoader();
    Deque<String> open = new ArrayDeque<>(ENTRANCES);
    open.addFirst(root);
    Set<String> seen = new HashSet<>(open);
    for (String name = open.poll(); name != null; name = open.poll()) {
      initialiseIfPresent(ProblemList.dotted(name), loader);
      try (InputStream in = requireNonNull(loader.getResourceAsStream(name + ".class"), name)) {
        for (String named : classesNamedBy(new ClassReader(in))) {
          if (named.startsWith("io/defcon/") && seen.add(named)) {
            open.add(named);
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static List<String> classesNamedBy(ClassReader file) {
    char[] buffer = new char[file.getMaxStringLength()];
    List<String> names = new ArrayList<>();
    for (int item = 1; item < file.getItemCount(); item++) {
      int offset = file.getItem(item);
      if (offset > 0 && file.readByte(offset - 1) == CLASS_CONSTANT) {
        names.add(file.readUTF8(offset, buffer));
      }
    }
    return names;
  }

  static void initialiseIfPresent(String name, @Nullable ClassLoader loader) {
    try {
      initialise(name, loader);
    } catch (ClassNotFoundException e) {
      LOGGER.log(System.Logger.Level.DEBUG, () -> "There is no class " + name);
    }
  }

  /** Also hashes what units will share, so that none can tell who did that first. */
  static void initialise(String name, @Nullable ClassLoader loader) throws ClassNotFoundException {
    Class<?> type = Class.forName(name, true, loader);
    int unused = type.hashCode() + Arrays.hashCode(type.getEnumConstants());
  }
}
