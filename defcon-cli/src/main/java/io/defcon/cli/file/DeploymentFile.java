package io.defcon.cli.file;

import io.defcon.FailurePolicy;
import io.defcon.Filter;
import io.defcon.SubscriptionOptions;
import io.defcon.UnitSpec;
import io.defcon.cli.file.DeploymentSpec.Code;
import io.defcon.cli.file.DeploymentSpec.Endpoint;
import io.defcon.cli.file.DeploymentSpec.Jar;
import io.defcon.cli.file.DeploymentSpec.PortEntry;
import io.defcon.cli.file.DeploymentSpec.Retained;
import io.defcon.cli.file.DeploymentSpec.Settings;
import io.defcon.cli.file.DeploymentSpec.UnitEntry;
import io.defcon.cli.text.CommandException;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.cli.yaml.YamlNode;
import io.defcon.cli.yaml.YamlParser;
import io.defcon.cli.yaml.YamlSection;
import io.defcon.host.Defcon;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads version 1 of the deployment file. */
public final class DeploymentFile {
  private static final Duration FIRST_WAIT = Duration.ofSeconds(1);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
  private static final SubscriptionOptions INLINE = SubscriptionOptions.defaults().inline();

  private enum Policy {
    GO_ON,
    STOP,
    RESTART
  }

  private final Path file;
  private final YamlSection root;
  private final SettingReader values;
  private final Map<String, Jar> jars = new LinkedHashMap<>();
  private final Map<String, Location> parties = new HashMap<>();

  private DeploymentFile(Path file, YamlNode document) {
    this.file = file;
    checkVersion(document);
    this.root =
        document.section(
            "the file",
            "version",
            "tags",
            "state",
            "runtime",
            "jars",
            "offers",
            "units",
            "ports",
            "gates",
            "retain",
            "node",
            "gateway");
    if (root.find("version").isEmpty()) {
      throw document.error("the file has no 'version'; begin it with 'version: 1'");
    }
    this.values = new SettingReader(file, root.get("tags"));
  }

  /** Throws a {@link CommandException} at the first thing that is wrong. */
  public static DeploymentSpec read(Path file) {
    return new DeploymentFile(file, YamlParser.read(file)).deployment();
  }

  /** First, since a later version's keys are no misspellings. */
  private static void checkVersion(YamlNode document) {
    for (YamlNode.Entry entry : document.entries("a deployment, beginning with 'version: 1'")) {
      if (entry.key().value().equals("version") && entry.value().count() != 1) {
        throw entry
            .value()
            .error("this release reads version 1; write that, or use a later release");
      }
    }
  }

  private DeploymentSpec deployment() {
    root.get("jars")
        .entries("jars by name")
        .forEach(entry -> jars.put(SettingReader.name(entry.key()), jar(entry.value())));
    Map<String, Code> offers = new LinkedHashMap<>();
    for (YamlNode.Entry offer : root.get("offers").entries("offered classes by name")) {
      offers.put(offer.key().value(), code(offer.value().section("an offer", "jar", "class")));
    }
    Path state = root.find("state").map(values::path).orElse(beside(".state.json"));
    Settings settings = settings();
    List<UnitEntry> units =
        root.get("units").entries("units by name").stream()
            .map(entry -> unit(entry, settings))
            .toList();
    List<PortEntry> ports =
        root.get("ports").entries("ports by name").stream().map(this::port).toList();
    NodeEntry node = root.orNull("node", new NodeSection(values, this::party)::read);
    GatewayEntry gateway =
        root.orNull("gateway", new GatewaySection(values, beside(".gateway"))::read);
    Set<String> endorsable = endorsable(units, ports, gateway);
    DeploymentSpec deployment =
        new DeploymentSpec(
            file,
            state,
            values.declaredTags(),
            settings,
            jars,
            offers,
            units,
            ports,
            root.get("retain").items().stream()
                .map(rule -> retained(rule, tag -> node != null || endorsable.contains(tag)))
                .toList(),
            root.get("gates").entries("gates by name").stream().map(this::gate).toList(),
            node,
            gateway);
    FileConflicts.check(deployment);
    IsolationNeeds.check(units);
    return deployment;
  }

  private Path beside(String ending) {
    return file.resolveSibling(
        String.valueOf(file.getFileName()).replaceFirst("\\.ya?ml$", "") + ending);
  }

  private Settings settings() {
    YamlSection runtime =
        root.get("runtime").section("'runtime'", "workers", "limits", "audit", "verdicts");
    int workers =
        runtime
            .find("workers")
            .map(
                node -> {
                  node.checked(() -> Defcon.builder().workers(node.count()));
                  return node.count();
                })
            .orElse(1);
    return new Settings(
        workers,
        SettingReader.limits(runtime.get("limits"), any -> {}),
        runtime.orNull("audit", node -> endpoint(node, "stdout")),
        runtime.orNull("verdicts", node -> new Endpoint(node.location(), values.path(node))));
  }

  private Jar jar(YamlNode node) {
    if (node instanceof YamlNode.Scalar) {
      return new Jar(node.location(), List.of(values.path(node)));
    }
    YamlSection jar = node.section("a jar", "path", "libraries");
    return new Jar(
        node.location(),
        Stream.concat(Stream.of(jar.require("path")), jar.get("libraries").items().stream())
            .map(values::path)
            .toList());
  }

  /** A jar without libraries may be named by its path. */
  private Code code(YamlSection section) {
    YamlNode jar = section.require("jar");
    String name = jar.text("a jar's name or path");
    if (!jars.containsKey(name) && name.toLowerCase(Locale.ROOT).endsWith(".jar")) {
      jars.put(name, jar(jar));
    } else if (!jars.containsKey(name)) {
      throw jar.error(
          "unknown jar "
              + Phrases.quote(name)
              + "; "
              + (jars.isEmpty()
                  ? "list it under 'jars', or give a path that ends in .jar"
                  : Phrases.suggest(name, jars.keySet())));
    }
    Optional<YamlNode> type = section.find("class");
    return new Code(
        type.orElse(jar).location(),
        name,
        type.map(node -> node.text("a class's name")).orElse(null));
  }

  private UnitEntry unit(YamlNode.Entry entry, Settings settings) {
    String name = party(entry);
    YamlSection unit =
        entry.section(
            "unit",
            "jar",
            "class",
            "input",
            "output",
            "declassify",
            "grants",
            "config",
            "limits",
            "on-failure",
            "snapshot-every",
            "essential",
            "worker",
            "isolation",
            "heap-mib",
            "apart-from",
            "jvm");
    DeploymentSpec.Powers powers = values.powers(unit);
    return new UnitEntry(
        name,
        code(unit),
        powers,
        SettingReader.limits(unit.get("limits"), limits -> UnitSpec.offered(name).limits(limits)),
        unit.find("on-failure").map(DeploymentFile::policy).orElse(FailurePolicy.goOn()),
        unit.find("essential").map(YamlNode::truth).orElse(false),
        unit.orNull("worker", node -> worker(node, IsolationNeeds.read(unit), settings)),
        unit.orNull("snapshot-every", node -> snapshotPeriod(node, unit)),
        IsolationNeeds.read(unit));
  }

  private static int worker(YamlNode node, IsolationNeeds needs, Settings settings) {
    int number = node.count();
    if (needs.least() == IsolationNeeds.Isolation.PROCESS) {
      throw node.error("a child JVM has a worker of its own; remove 'worker'");
    } else if (number >= settings.workers()) {
      throw node.error(
          "workers are counted from 0, and the last is "
              + (settings.workers() - 1)
              + "; name another, or raise 'workers' under 'runtime'");
    }
    return number;
  }

  private static Duration snapshotPeriod(YamlNode node, YamlSection unit) {
    Duration period = SettingReader.time(node);
    if (period.isZero()) {
      throw node.expected("a time above 0");
    } else if (unit.find("on-failure")
        .filter(
            policy ->
                !(policy instanceof YamlNode.Scalar)
                    || policy.choice("failure policy", Policy.class) == Policy.RESTART)
        .isEmpty()) {
      throw node.error("only a restart would use these snapshots; add 'on-failure: restart'");
    }
    return period;
  }

  private DeploymentSpec.FileGate gate(YamlNode.Entry entry) {
    String name = party(entry);
    YamlSection gate = entry.section("gate", "files", "label");
    YamlNode folder = gate.require("files");
    return new DeploymentSpec.FileGate(
        name, folder.location(), values.path(folder), label(entry, gate, "gate"));
  }

  /** No default: a forgotten label would show a secret file to all. */
  private DeploymentSpec.Names label(YamlNode.Entry entry, YamlSection section, String kind) {
    return values.label(
        section
            .find("label")
            .filter(node -> !node.isEmpty())
            .orElseThrow(
                () ->
                    entry.error(
                        "the "
                            + kind
                            + " "
                            + Phrases.quote(SettingReader.name(entry.key()))
                            + " has no 'label'; give its secrecy and integrity, or write 'label: public'")));
  }

  private static FailurePolicy policy(YamlNode node) {
    if (node instanceof YamlNode.Scalar) {
      return switch (node.choice("failure policy", Policy.class)) {
        case GO_ON -> FailurePolicy.goOn();
        case STOP -> FailurePolicy.stop();
        case RESTART -> FailurePolicy.restart(FIRST_WAIT, LONGEST_WAIT);
      };
    }
    YamlSection waits =
        node.section("'on-failure'", "restart")
            .require("restart")
            .section("'restart'", "first", "longest");
    return node.checked(
        () ->
            FailurePolicy.restart(
                waits.find("first").map(SettingReader::time).orElse(FIRST_WAIT),
                waits.find("longest").map(SettingReader::time).orElse(LONGEST_WAIT)));
  }

  private PortEntry port(YamlNode.Entry entry) {
    String name = party(entry);
    YamlSection port = entry.section("port", "label", "read", "write", "filter", "as-published");
    if (port.find("write").isEmpty()) {
      if (port.find("read").isEmpty()) {
        throw entry.error(
            "the port " + Phrases.quote(name) + " does nothing; give it 'read' or 'write'");
      }
      Optional<YamlNode> idle = port.find("filter").or(() -> port.find("as-published"));
      if (idle.isPresent()) {
        throw idle.get()
            .error(
                "this chooses what a port writes, and this port only reads; add 'write', or remove it");
      }
    }
    return new PortEntry(
        name,
        label(entry, port, "port"),
        port.orNull("read", node -> endpoint(node, "stdin")),
        port.orNull("write", node -> endpoint(node, "stdout")),
        port.find("filter").map(SettingReader::filter).orElse(Filter.any()),
        port.find("as-published").map(YamlNode::truth).orElse(false)
            ? INLINE.asPublished()
            : INLINE);
  }

  private Endpoint endpoint(YamlNode node, String standard) {
    String written = node.text("a path or " + standard);
    if (written.equals(standard) || written.equals("-")) {
      return new Endpoint(node.location(), null);
    } else if (written.strip().matches("(?i)(std|standard)[ _-]?(in|out|err)(put|or)?")
        || (written.matches("\\p{Alpha}+") && Phrases.isTypoOf(written, standard))) {
      throw node.expected("a path or " + standard + " (for a file of that name, put ./ before it)");
    }
    return new Endpoint(node.location(), values.path(node));
  }

  private static Set<String> endorsable(
      List<UnitEntry> units, List<PortEntry> ports, @Nullable GatewayEntry gateway) {
    Set<String> tags = new HashSet<>(gateway == null ? Set.of() : gateway.endorsed());
    for (UnitEntry unit : units) {
      tags.addAll(unit.powers().output().integrity());
      tags.addAll(unit.powers().grants().keySet());
    }
    ports.stream()
        .filter(port -> port.read() != null)
        .forEach(port -> tags.addAll(port.label().integrity()));
    return tags;
  }

  private Retained retained(YamlNode node, Predicate<String> endorsable) {
    YamlSection retain = node.section("an entry of 'retain'", "filter", "key", "endorsed-by");
    for (YamlNode endorser : retain.setting("endorsed-by").items()) {
      String tag = values.tag(endorser);
      if (!endorsable.test(tag)) {
        throw endorser.error(
            "nobody can endorse with "
                + Phrases.quote(tag)
                + ", so nothing would be retained; add it to the integrity of the publisher's output or label");
      }
    }
    return new Retained(
        SettingReader.filter(retain.require("filter")),
        retain.require("key").text("a part's name"),
        values.tags(retain.setting("endorsed-by")));
  }

  private String party(YamlNode.Entry entry) {
    String name = SettingReader.name(entry.key());
    Location earlier = parties.put(name, entry.key().location());
    if (earlier != null) {
      throw entry.error(
          Phrases.quote(name)
              + " already names the unit, port, gate or peer on line "
              + earlier.line()
              + "; rename one");
    }
    return name;
  }
}
