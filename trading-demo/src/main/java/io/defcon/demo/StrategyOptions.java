package io.defcon.demo;

import io.defcon.Unit;
import io.defcon.demo.ticks.BadInputException;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.isolation.UnitRejectedException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that bring in a user's own trader. */
final class StrategyOptions {
  @Option(
      names = "--strategy",
      arity = "1..*",
      paramLabel = "JAR",
      description = "Your own trader, to run beside the others: its jar, then any libraries.")
  private List<Path> jars = new ArrayList<>();

  @Option(
      names = "--strategy-class",
      paramLabel = "NAME",
      description = "Which unit is the trader, if the jar has several.")
  private @Nullable String className;

  List<Path> jars() {
    return jars;
  }

  /** The unit, or null if there is none. */
  @Nullable Class<? extends Unit> load(PrintWriter err) {
    if (jars.isEmpty()) {
      if (className != null) {
        throw new BadInputException("--strategy-class needs a jar; add --strategy");
      }
      return null;
    }
    try {
      return loadUnit();
    } catch (UnitRejectedException e) {
      e.violations().forEach(err::println);
      throw new BadInputException(jars.get(0) + " cannot be loaded, for the reasons above");
    }
  }

  /** The unit in the first jar. The others are its libraries. */
  private Class<? extends Unit> loadUnit() {
    for (Path file : jars) {
      if (!Files.isRegularFile(file)) {
        throw new BadInputException(
            file
                + (Files.isDirectory(file)
                    ? ": this is a folder; pack its classes with 'jar --create --file my.jar -C FOLDER .'"
                    : ": there is no such file; check the path, or build the jar"));
      }
    }
    Path first = jars.get(0);
    try (UnitJar jar = Sandbox.create().load(first, jars.stream().skip(1).toArray(Path[]::new))) {
      List<String> units = jar.unitNames();
      if (units.isEmpty()) {
        throw new BadInputException(
            first + " has no unit; give it a public class that implements io.defcon.Unit");
      } else if (className == null ? units.size() > 1 : !units.contains(className)) {
        throw new BadInputException(
            first + ": name the strategy with --strategy-class, as one of " + units);
      }
      return jar.unitClass(className == null ? units.get(0) : className);
    } catch (IOException e) {
      throw new BadInputException(
          first + " cannot be read (" + e.getMessage() + "); build it again");
    }
  }
}
