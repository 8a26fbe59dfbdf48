package io.defcon.cli.setup;

import static java.util.Objects.requireNonNull;

import io.defcon.Unit;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.file.IsolationNeeds;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.CommandException;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.isolation.Problem;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import io.defcon.isolation.UnitRejectedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A deployment's jars, each loaded at most once as it is, and once into the sandbox. */
public final class LoadedJars {
  private record Key(String jar, boolean trusted) {}

  private final DeploymentSpec deployment;
  private final CommandConsole console;
  public final Sandbox sandbox;
  private final Map<Key, UnitJar> loaded = new HashMap<>();
  private final Map<Key, CommandException> refused = new HashMap<>();

  /** Checks every jar, except those that only trusted units use. */
  public LoadedJars(DeploymentSpec deployment, CommandConsole console) {
    this.deployment = deployment;
    this.console = console;
    DeploymentSpec.Endpoint verdicts = deployment.settings().verdicts();
    this.sandbox = sandbox(verdicts == null ? null : verdicts.path());
    Set<String> trusted =
        deployment.units().stream()
            .filter(unit -> unit.needs().least() == IsolationNeeds.Isolation.TRUSTED)
            .map(unit -> unit.code().jar())
            .collect(Collectors.toSet());
    deployment.jars().keySet().forEach(name -> jar(new Key(name, trusted.contains(name))));
  }

  private UnitJar jar(Key key) {
    if (!loaded.containsKey(key) && !refused.containsKey(key)) {
      DeploymentSpec.Jar jar = requireNonNull(deployment.jars().get(key.jar));
      try {
        loaded.put(key, load(sandbox, jar.files(), key.trusted));
      } catch (CommandException e) {
        refused.put(key, jar.location().error(e.location() + ": " + e.getMessage()));
      } catch (UnitRejectedException e) {
        refused.put(key, refusal(jar, e, console));
      }
    }
    UnitJar jar = loaded.get(key);
    if (jar == null) {
      throw requireNonNull(refused.get(key));
    }
    return jar;
  }

  /** Prints each reason, and gives what to throw. */
  public static CommandException refusal(
      DeploymentSpec.Jar jar, UnitRejectedException rejection, CommandConsole console) {
    rejection.problems().forEach(problem -> console.error(asError(problem)));
    return jar.location().error(jar.files().get(0) + " cannot be loaded, for the reasons above");
  }

  /** Under the user's verdict file, or else the one that ships. */
  public static Sandbox sandbox(@Nullable Path verdicts) {
    Location location = Location.of(verdicts == null ? "defcon" : verdicts);
    try {
      return verdicts == null ? Sandbox.create() : Sandbox.builder().verdicts(verdicts).build();
    } catch (IOException e) {
      throw location.error(Phrases.reasonFor(e));
    } catch (IllegalArgumentException | UnitRejectedException e) {
      throw location.error(String.valueOf(e.getMessage()));
    }
  }

  /**
   * Loads a jar with the libraries that follow it. One that cannot be read is a {@link
   * CommandException}.
   */
  public static UnitJar load(Sandbox sandbox, List<Path> files) {
    return load(sandbox, files, false);
  }

  private static UnitJar load(Sandbox sandbox, List<Path> files, boolean trusted) {
    for (Path file : files) {
      if (!Files.isRegularFile(file)) {
        throw Location.of(file)
            .error(
                Files.isDirectory(file)
                    ? "this is a folder; pack its classes with 'jar --create --file unit.jar -C FOLDER .'"
                    : "there is no such file; check the path, or build the jar");
      }
    }
    try {
      Path[] libraries = files.stream().skip(1).toArray(Path[]::new);
      return trusted
          ? sandbox.loadTrusted(files.get(0), libraries)
          : sandbox.load(files.get(0), libraries);
    } catch (IOException e) {
      throw Location.of(files.get(0)).error(Phrases.reasonFor(e));
    }
  }

  /** At its source line, if it has one. */
  public static CommandException asError(Problem problem) {
    return new Location(problem.sourceFile().orElse(problem.subject()), problem.line(), 0)
        .error(problem.reason() + "; " + problem.remedy());
  }

  Class<? extends Unit> unitClass(DeploymentSpec.Code code, boolean trusted) {
    UnitJar jar = jar(new Key(code.jar(), trusted));
    List<String> units = jar.unitNames();
    String name = code.className();
    if (units.isEmpty()) {
      throw code.location()
          .error("the jar has no unit; give it a public class that implements io.defcon.Unit");
    } else if (name == null && units.size() > 1) {
      throw code.location()
          .error("the jar has several units; add 'class', and " + Phrases.suggest("", units));
    } else if (name != null && !units.contains(name)) {
      throw code.location()
          .error(
              "the jar has no unit " + Phrases.quote(name) + "; " + Phrases.suggest(name, units));
    }
    return jar.unitClass(name == null ? units.get(0) : name);
  }
}
