package io.defcon.cli.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.setup.LoadedJars;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.CommandException;
import io.defcon.isolation.Problem;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.isolation.UnitRejectedException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Loads a jar as a host would, and runs none of it. */
@Command(name = "check", description = "Says whether a jar would load, and if not, why.")
public final class CheckCommand extends Subcommand implements Callable<Integer> {
  @Parameters(arity = "1..*", paramLabel = "JAR", description = "The unit jar, then its libraries.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--verdicts",
      paramLabel = "FILE",
      description = "A verdict file for this JDK, in place of the one that ships.")
  private @Nullable Path verdicts;

  @Override
  public Integer call() {
    Sandbox sandbox = LoadedJars.sandbox(verdicts);
    List<String> units = List.of();
    List<String> warnings = List.of();
    List<Problem> problems = List.of();
    try (UnitJar jar = LoadedJars.load(sandbox, files)) {
      units = jar.unitNames();
      warnings = jar.warnings();
    } catch (UnitRejectedException e) {
      problems = e.problems();
    }
    String jar = files.get(0).toString();
    List<String> lines = new ArrayList<>();
    ObjectNode json = CommandConsole.document().put("jar", jar).put("loads", problems.isEmpty());
    units.forEach(json.putArray("units")::add);
    warnings.forEach(json.putArray("warnings")::add);
    warnings.forEach(warning -> lines.add(jar + ": warning: " + warning));
    ArrayNode errors = json.putArray("errors");
    for (Problem problem : problems) {
      CommandException error = LoadedJars.asError(problem);
      lines.add(error.location() + ": error: " + error.getMessage());
      errors
          .addObject()
          .put("subject", problem.subject())
          .put("file", error.location().file())
          .put("line", problem.line())
          .put("reason", problem.reason())
          .put("remedy", problem.remedy());
    }
    if (problems.isEmpty()) {
      lines.add(
          jar
              + " loads. "
              + (units.isEmpty()
                  ? "It has no unit: no public class implements io.defcon.Unit."
                  : "Units: " + String.join(", ", units)));
    } else {
      lines.add(
          jar + " is refused: " + problems.size() + (problems.size() == 1 ? " error" : " errors"));
    }
    console().result(lines, json);
    return problems.isEmpty() ? 0 : FAILED;
  }
}
