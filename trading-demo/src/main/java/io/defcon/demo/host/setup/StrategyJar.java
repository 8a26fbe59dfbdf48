package io.defcon.demo.host.setup;

import io.defcon.Unit;
import io.defcon.demo.ticks.BadInputException;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads a user's strategy. */
public final class StrategyJar {
  private StrategyJar() {}

  /**
   * The unit in the first file. The others are its libraries.
   *
   * @param className which unit, if the jar has several
   * @throws UnitRejectedException if the sandbox refuses it
   */
  public static Class<? extends Unit> load(List<Path> files, @Nullable String className) {
    for (Path file : files) {
      if (!Files.isRegularFile(file)) {
        throw new BadInputException(
            file
                + (Files.isDirectory(file)
                    ? ": this is a folder; pack its classes with 'jar --create --file my.jar -C FOLDER .'"
                    : ": there is no such file; check the path, or build the jar"));
      }
    }
    Path first = files.get(0);
    try (UnitJar jar = Sandbox.create().load(first, files.stream().skip(1).toArray(Path[]::new))) {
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
