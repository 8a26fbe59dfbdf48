package io.defcon.cli.file;

import io.defcon.cli.file.DeploymentSpec.Endpoint;
import io.defcon.cli.file.DeploymentSpec.PortEntry;
import io.defcon.cli.text.Phrases;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Refuses to write to a file that has another use, which would spoil it or get round the labels.
 */
final class FileConflicts {
  private static final int MAX_LINKS = 40;

  private final Map<Object, String> uses = new HashMap<>();

  private final List<Path> files = new ArrayList<>();

  private FileConflicts() {}

  static void check(DeploymentSpec deployment) {
    FileConflicts conflicts = new FileConflicts();
    conflicts.note(List.of(deployment.file()), "the deployment file");
    conflicts.note(List.of(deployment.state()), "the state file");
    deployment.jars().values().forEach(jar -> conflicts.note(jar.files(), "a jar"));
    conflicts.read(deployment.settings().verdicts(), "the verdict file");
    conflicts.note(nodeFiles(deployment), "a file of the node's");
    conflicts.note(gatewayFiles(deployment), "a file of the gateway's");
    boolean stdinTaken = false;
    for (PortEntry port : deployment.ports()) {
      Endpoint read = port.read();
      conflicts.read(read, "read by the port " + Phrases.quote(port.name()));
      if (read != null && read.path() == null) {
        if (stdinTaken) {
          throw read.location().error("another port already reads stdin; give this one a file");
        }
        stdinTaken = true;
      }
    }
    deployment
        .ports()
        .forEach(
            port ->
                conflicts.write(port.write(), "written by the port " + Phrases.quote(port.name())));
    conflicts.write(deployment.settings().audit(), "the audit trail");
    if (!deployment.gates().isEmpty()) {
      checkGates(deployment, conflicts.files);
    }
  }

  private static List<Path> nodeFiles(DeploymentSpec deployment) {
    NodeEntry node = deployment.node();
    if (node == null) {
      return List.of();
    }
    List<Path> files = new ArrayList<>(node.files());
    files.addAll(List.of(node.key().value(), node.state()));
    Stream.of("position", "delegations", "lock").map(node.state()::resolve).forEach(files::add);
    return files;
  }

  private static List<Path> gatewayFiles(DeploymentSpec deployment) {
    GatewayEntry gateway = deployment.gateway();
    if (gateway == null) {
      return List.of();
    }
    List<Path> files = new ArrayList<>(gateway.tls().authorities());
    files.addAll(List.of(gateway.tls().certificate(), gateway.tls().key(), gateway.state()));
    return files;
  }

  /** A gate would serve these at its own label, whatever theirs is. */
  private static void checkGates(DeploymentSpec deployment, List<Path> own) {
    // By each folder that holds them: the first of the files, and the first gate of each label.
    Map<Path, Path> files = new HashMap<>();
    Map<Path, Map<DeploymentSpec.Names, DeploymentSpec.FileGate>> gates = new HashMap<>();
    for (Path file : own) {
      andAbove(file).forEach(folder -> files.putIfAbsent(folder, file));
    }
    for (DeploymentSpec.FileGate gate : deployment.gates()) {
      andAbove(gate.folder())
          .forEach(
              folder ->
                  gates
                      .computeIfAbsent(folder, any -> new LinkedHashMap<>())
                      .putIfAbsent(gate.label(), gate));
    }
    for (DeploymentSpec.FileGate gate : deployment.gates()) {
      Path folder = resolved(gate.folder());
      for (DeploymentSpec.FileGate inner : gates.getOrDefault(folder, Map.of()).values()) {
        boolean flows =
            gate.label().secrecy().containsAll(inner.label().secrecy())
                && inner.label().integrity().containsAll(gate.label().integrity());
        if (!flows) {
          throw gate.location()
              .error(
                  "the gate would serve the files of "
                      + Phrases.quote(inner.name())
                      + " at its own label; give each a folder of its own");
        }
      }
      if (files.containsKey(folder)) {
        throw gate.location()
            .error(
                "the gate would serve "
                    + files.get(folder)
                    + ", which has another use; give it a folder of its own");
      }
    }
  }

  /** Where a path leads, and each folder above that. */
  private static Stream<Path> andAbove(Path path) {
    return Stream.iterate(resolved(path), Objects::nonNull, Path::getParent);
  }

  /**
   * With links followed as far as they lead, since a file that is yet to be written can have one.
   */
  private static Path resolved(Path file) {
    Path path = file.toAbsolutePath();
    try {
      for (int links = 0; links < MAX_LINKS && Files.isSymbolicLink(path); links++) {
        path = path.resolveSibling(Files.readSymbolicLink(path));
      }
      Path folder = path.getParent();
      return Files.exists(path) || folder == null
          ? path.toRealPath()
          : folder.toRealPath().resolve(path.getFileName());
    } catch (IOException e) {
      return path.normalize(); // Opening it will fail too, and say why.
    }
  }

  private void note(List<Path> some, String use) {
    files.addAll(some);
    some.forEach(file -> uses.put(identity(file), use));
  }

  private void read(@Nullable Endpoint endpoint, String use) {
    if (endpoint != null && endpoint.path() != null) {
      note(List.of(endpoint.path()), use);
    }
  }

  private void write(@Nullable Endpoint endpoint, String use) {
    Path file = endpoint == null ? null : endpoint.path();
    if (endpoint != null && file != null) {
      files.add(file);
      String other = uses.put(identity(file), use);
      if (other != null) {
        throw endpoint
            .location()
            .error(file + " is also " + other + "; write to a file of its own");
      }
    }
  }

  /** The same for all names and links of one file. */
  private static Object identity(Path file) {
    try {
      Object key = Files.readAttributes(file, BasicFileAttributes.class).fileKey();
      return key != null ? key : resolved(file);
    } catch (IOException e) {
      return resolved(file); // It is not there yet, or opening it will fail too and say why.
    }
  }
}
