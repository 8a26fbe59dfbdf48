package io.defcon.demo;

import io.defcon.Unit;
import io.defcon.demo.host.setup.StrategyJar;
import io.defcon.demo.ticks.BadInputException;
import io.defcon.isolation.UnitRejectedException;
import java.io.PrintWriter;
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
      return StrategyJar.load(jars, className);
    } catch (UnitRejectedException e) {
      e.violations().forEach(err::println);
      throw new BadInputException(jars.get(0) + " cannot be loaded, for the reasons above");
    }
  }
}
