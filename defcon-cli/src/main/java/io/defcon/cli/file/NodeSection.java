package io.defcon.cli.file;

import io.defcon.Filter;
import io.defcon.cli.file.NodeEntry.Invoked;
import io.defcon.cli.file.NodeEntry.Located;
import io.defcon.cli.file.NodeEntry.PeerEntry;
import io.defcon.cli.file.NodeEntry.Permitted;
import io.defcon.cli.text.Phrases;
import io.defcon.cli.yaml.YamlNode;
import io.defcon.cli.yaml.YamlSection;
import io.defcon.remote.node.NodeBuilder;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeId;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the {@code node} section of a deployment file. */
public final class NodeSection {
  private static final int MAX_EVENTS = 1_000_000;
  private static final int MAX_MIB = 1 << 20;
  private static final Pattern STORE =
      Pattern.compile("(\\w+\\.)?ssl\\.(key|trust)store\\.location");

  private final SettingReader values;
  private final Function<YamlNode.Entry, String> partyName;
  private final List<Consumer<NodeBuilder>> tuning = new ArrayList<>();
  private final List<Path> files = new ArrayList<>();
  private final Map<Path, Credential> renewable = new LinkedHashMap<>();

  NodeSection(SettingReader values, Function<YamlNode.Entry, String> partyName) {
    this.values = values;
    this.partyName = partyName;
  }

  /** The file beside a key that has the same name, and this ending. */
  public static Path beside(Path key, String ending) {
    return key.resolveSibling(
        String.valueOf(key.getFileName()).replaceFirst("\\.key$", "") + ending);
  }

  NodeEntry read(YamlNode whole) {
    YamlSection node =
        whole.section(
            "'node'",
            "key",
            "address",
            "state",
            "kafka",
            "peers",
            "tags",
            "delegations",
            "buffer",
            "remember",
            "lifetime",
            "grace",
            "set-aside-mib");
    YamlNode keyNode = node.require("key");
    Path key = values.path(keyNode);
    Optional<YamlNode> named = node.find("address");
    Located<Address> own =
        certificate(
            named.orElse(keyNode),
            named.map(values::path).orElse(beside(key, ".address")),
            Address.class);
    List<PeerEntry> peers =
        node.require("peers").entries("peers by name").stream().map(this::peer).toList();
    tune(node, "buffer", NodeSection::events, NodeBuilder::buffer);
    tune(node, "remember", NodeSection::events, NodeBuilder::remember);
    tune(node, "lifetime", SettingReader::time, NodeBuilder::lifetime);
    tune(node, "grace", SettingReader::time, NodeBuilder::grace);
    tune(node, "set-aside-mib", NodeSection::mebibytes, NodeBuilder::setAsideMib);
    return new NodeEntry(
        whole.location(),
        new Located<>(keyNode.location(), key),
        own,
        former(keyNode, key),
        node.find("state").map(values::path).orElse(beside(key, ".state")),
        kafka(node.require("kafka")),
        peers,
        tags(node.get("tags"), own.value().node(), peers),
        node.setting("delegations").items().stream()
            .map(item -> renewable(item, Delegation.class))
            .toList(),
        tuning,
        renewable,
        files);
  }

  /** The folder where {@code keygen} keeps a key's addresses whose topic it has renamed. */
  public static Path formerAddresses(Path key) {
    return beside(key, ".former");
  }

  private List<Located<Address>> former(YamlNode keyNode, Path key) {
    Path folder = formerAddresses(key);
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(file -> file.toString().endsWith(".address"))
          .sorted()
          .map(file -> certificate(keyNode, file, Address.class))
          .toList();
    } catch (IOException e) {
      throw keyNode.error(folder + ": " + Phrases.reasonFor(e));
    }
  }

  private <T> void tune(
      YamlSection node, String key, Function<YamlNode, T> read, BiFunction<NodeBuilder, T, ?> set) {
    YamlNode written = node.find(key).orElse(null);
    if (written != null) {
      T value = read.apply(written);
      tuning.add(builder -> written.checked(() -> set.apply(builder, value)));
    }
  }

  private static int mebibytes(YamlNode node) {
    return node.count("a number of MiB", 1, MAX_MIB);
  }

  private static int events(YamlNode node) {
    return node.count("a number of events", 1, MAX_EVENTS);
  }

  private <T extends Credential> Located<T> certificate(YamlNode node, Path file, Class<T> type) {
    files.add(file);
    return new Located<>(node.location(), NodeEntry.read(node.location(), file, type));
  }

  private <T extends Credential> Located<T> renewable(YamlNode node, Class<T> type) {
    Located<T> found = certificate(node, values.path(node), type);
    renewable.put(values.path(node), found.value());
    return found;
  }

  /** As text, which Kafka parses. A list is joined with commas. */
  private Map<String, Located<String>> kafka(YamlNode node) {
    Map<String, Located<String>> settings = new LinkedHashMap<>();
    for (YamlNode.Entry entry :
        node.entries("Kafka's settings, such as 'bootstrap.servers: HOST:PORT'")) {
      String value =
          entry.value().items().stream()
              .map(item -> item.text("a setting's value"))
              .collect(Collectors.joining(","));
      if (STORE.matcher(entry.key().value()).matches()) {
        Path store = values.path(entry.value());
        files.add(store);
        value = store.toString();
      }
      settings.put(entry.key().value(), new Located<>(entry.key().location(), value));
    }
    return settings;
  }

  private PeerEntry peer(YamlNode.Entry entry) {
    String name = partyName.apply(entry);
    YamlSection peer = entry.section("peer", "address", "export", "permit", "invoke");
    YamlNode address = peer.require("address");
    return new PeerEntry(
        name,
        renewable(address, Address.class),
        peer.setting("export").items().stream().map(NodeSection::filter).toList(),
        peer.setting("permit").items().stream().map(this::permit).toList(),
        peer.setting("invoke").entries("units by name").stream().map(this::invoked).toList());
  }

  private static Filter filter(YamlNode node) {
    return node.text("a filter, or all").equals("all") ? Filter.any() : SettingReader.filter(node);
  }

  private Permitted permit(YamlNode node) {
    YamlNode jar = node;
    int times = 1;
    if (!(node instanceof YamlNode.Scalar)) {
      YamlSection permit = node.section("an entry of 'permit'", "jar", "times");
      jar = permit.require("jar");
      times = permit.find("times").map(n -> n.count("a whole number", 1, 1_000_000)).orElse(1);
    }
    files.add(values.path(jar));
    return new Permitted(new DeploymentSpec.Jar(jar.location(), List.of(values.path(jar))), times);
  }

  private Invoked invoked(YamlNode.Entry entry) {
    String name = SettingReader.name(entry.key());
    YamlSection unit =
        entry.section(
            "unit", "sha256", "class", "input", "output", "declassify", "grants", "config");
    YamlNode hash = unit.require("sha256");
    if (!hash.text("a jar's SHA-256").matches("\\p{XDigit}{64}")) {
      throw hash.expected("64 hexadecimal digits, as 'defcon inspect' prints for a jar");
    }
    return new Invoked(
        entry.key().location(),
        name,
        hash.text("a jar's SHA-256"),
        unit.require("class").text("a class's name"),
        values.powers(unit));
  }

  /** A tag that is not listed is this node's own, under its own name. */
  private Map<String, TagName> tags(YamlNode listed, NodeId self, List<PeerEntry> peers) {
    Map<String, TagName> tags = new LinkedHashMap<>();
    values.declaredTags().forEach(tag -> tags.put(tag, TagName.of(self, tag)));
    Set<TagName> taken = new HashSet<>(tags.values());
    Map<String, PeerEntry> byName = new LinkedHashMap<>();
    peers.forEach(peer -> byName.put(peer.name(), peer));
    for (YamlNode.Entry entry :
        listed.entries("tags and their creators, such as 'exchange: hub'")) {
      String local = values.tag(entry.key());
      YamlNode creator = entry.value();
      String name = local;
      if (!(creator instanceof YamlNode.Scalar)) {
        YamlSection foreign = creator.section("a tag of another node's", "of", "name");
        creator = foreign.require("of");
        name = foreign.find("name").map(SettingReader::name).orElse(local);
      }
      TagName global = TagName.of(creator(creator, byName), name);
      if (!taken.add(global)) {
        throw entry.error("another tag here is this one already; keep one");
      }
      taken.remove(tags.put(local, global));
    }
    return tags;
  }

  private NodeId creator(YamlNode node, Map<String, PeerEntry> peers) {
    String written = SettingReader.composed(node.text("a peer's name, or an address file"));
    PeerEntry peer = peers.get(written);
    if (peer != null) {
      return peer.address().value().node();
    } else if (written.endsWith(".address")) {
      return certificate(node, values.path(node), Address.class).value().node();
    }
    throw node.error(
        Phrases.unknown("peer", written, peers.keySet())
            + " (or give a file that ends in .address)");
  }
}
