package io.defcon.cli.explore;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.lines.LineReader;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The lines that {@code explore} replays, for each port that reads, in the file's order. */
public final class RecordedInput {
  private static final int ENOUGH_EVENTS = 1_000;
  private static final int MAX_EVENTS = 100_000;
  private static final long MAX_CHARACTERS = 32 << 20;

  /** One line, and its port's name. */
  record Line(String port, String text, Location location) {}

  final List<Line> lines = new ArrayList<>();
  private long characters;

  /** Reads each port's own file, or the one that is given for it. */
  public RecordedInput(DeploymentSpec deployment, Map<String, Path> given, CommandConsole console) {
    List<DeploymentSpec.PortEntry> ports =
        deployment.ports().stream().filter(port -> port.read() != null).toList();
    List<String> names = ports.stream().map(DeploymentSpec.PortEntry::name).toList();
    for (String name : given.keySet()) {
      if (!names.contains(name)) {
        throw Location.of(deployment.file())
            .error(
                "there is no port "
                    + Phrases.quote(name)
                    + " that reads; "
                    + Phrases.suggest(name, names));
      }
    }
    for (DeploymentSpec.PortEntry port : ports) {
      DeploymentSpec.Endpoint own = requireNonNull(port.read());
      Path file = given.getOrDefault(port.name(), own.path());
      if (file == null || (Files.exists(file) && !Files.isRegularFile(file))) {
        throw (given.containsKey(port.name()) ? Location.of("defcon") : own.location())
            .error(
                (file == null ? "stdin cannot be replayed" : file + " is not a plain file")
                    + "; record the events in one, and name it with --input "
                    + port.name()
                    + "=FILE");
      }
      read(port.name(), file, ports.size(), console);
    }
    if (lines.isEmpty()) {
      throw Location.of(deployment.file())
          .error(
              ports.isEmpty()
                  ? "there is nothing to replay; give a port a file of events to 'read'"
                  : "the inputs are empty; name a file of events with --input PORT=FILE");
    } else if (lines.size() < ENOUGH_EVENTS) {
      console.message(
          "warning",
          "defcon",
          "with only " + lines.size() + " events the rates will be too low; give it thousands");
    }
  }

  private void read(String port, Path file, int ports, CommandConsole console) {
    long lastLine = lines.size() + (long) Math.max(1, MAX_EVENTS / ports);
    long lastCharacter = characters + MAX_CHARACTERS / ports;
    try (InputStream in = Files.newInputStream(file)) {
      LineReader reader = new LineReader(file.toString(), in);
      for (String text = reader.next(); text != null; text = reader.next()) {
        if (lines.size() >= lastLine || characters > lastCharacter) {
          console.message(
              "limit", file.toString(), "the replay stops before line " + reader.location().line());
          return;
        } else if (!text.isBlank()) {
          lines.add(new Line(port, text, reader.location()));
          characters += text.length();
        }
      }
    } catch (IOException e) {
      throw Location.of(file).error(Phrases.reasonFor(e));
    }
  }
}
