package io.defcon.cli.file;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.cli.file.GatewayEntry.Audience;
import io.defcon.cli.file.GatewayEntry.ClientEntry;
import io.defcon.cli.file.GatewayEntry.Rights;
import io.defcon.cli.file.NodeEntry.Located;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.cli.yaml.YamlNode;
import io.defcon.cli.yaml.YamlSection;
import io.defcon.gateway.Client;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.Policy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads the {@code gateway} section of a deployment file. */
final class GatewaySection {
  private static final int LAST_PORT = 65_535;

  private final SettingReader values;
  private final Path usualState;
  private final Set<String> groupNames = new LinkedHashSet<>();
  private final Set<String> audienceNames = new LinkedHashSet<>();
  private final Map<String, Rights> groups = new LinkedHashMap<>();

  GatewaySection(SettingReader values, Path usualState) {
    this.values = values;
    this.usualState = usualState;
  }

  GatewayEntry read(YamlNode whole) {
    YamlSection gateway =
        whole.section(
            "'gateway'",
            "host",
            "port",
            "tls",
            "state",
            "groups",
            "audiences",
            "clients",
            "anonymous",
            "limits");
    List<YamlNode.Entry> groupEntries = gateway.require("groups").entries("groups by name");
    groupEntries.forEach(entry -> declare(entry, groupNames));
    audienceNames.add(Policy.PUBLIC);
    Map<String, Audience> audiences = new LinkedHashMap<>();
    Set<String> audienceTags = new HashSet<>();
    for (YamlNode.Entry entry : gateway.get("audiences").entries("audiences by name")) {
      String name = declare(entry, audienceNames);
      Audience audience = audience(entry);
      if (!audienceTags.add(audience.tag())) {
        throw entry.error(
            "another audience has this tag, and each would read the other's events; give each its own");
      }
      audiences.put(name, audience);
    }
    groupEntries.forEach(entry -> groups.put(SettingReader.name(entry.key()), group(entry)));
    Set<String> clientNames = new HashSet<>(Set.of(GatewayEntry.ANONYMOUS));
    List<ClientEntry> clients = new ArrayList<>();
    for (YamlNode.Entry entry : gateway.get("clients").entries("clients by name")) {
      clients.add(named(declare(entry, clientNames), entry));
    }
    gateway.find("anonymous").ifPresent(node -> clients.add(anonymous(node)));
    if (clients.isEmpty()) {
      throw whole.error("nobody could use the gateway; add 'clients'");
    }
    return new GatewayEntry(
        whole.location(),
        gateway.orNull("host", node -> new Located<>(node.location(), node.text("an address"))),
        gateway.orNull("port", node -> node.count("a port", 0, LAST_PORT)),
        tls(gateway.require("tls")),
        gateway.find("state").map(this::state).orElse(usualState),
        groups,
        audiences,
        clients,
        limits(gateway.get("limits")));
  }

  /** An empty path would be the file's own folder, where the usual one's policies are not. */
  private Path state(YamlNode node) {
    if (node.text("a path").isBlank()) {
      throw node.error("'state' is empty; give the gateway a folder, or remove the key");
    }
    return values.path(node);
  }

  private static String declare(YamlNode.Entry entry, Set<String> taken) {
    String name = SettingReader.name(entry.key());
    if (!taken.add(name)) {
      throw entry.error(Phrases.quote(name) + " has a meaning here already; choose another name");
    }
    return name;
  }

  private static String known(YamlNode node, String kind, Set<String> names) {
    String name = SettingReader.name(node);
    if (!names.contains(name)) {
      throw node.error(Phrases.unknown(kind, name, names));
    }
    return name;
  }

  private List<String> groups(YamlNode list) {
    if (list.isEmpty()) {
      throw list.error(
          "this list of groups has nothing in it; name some, or write [] if you mean none");
    }
    return list.items().stream().map(item -> known(item, "group", groupNames)).toList();
  }

  private GatewayEntry.Tls tls(YamlNode node) {
    YamlSection tls = node.section("'tls'", "certificate", "key", "client-ca");
    return new GatewayEntry.Tls(
        node.location(),
        values.path(tls.require("certificate")),
        values.path(tls.require("key")),
        tls.setting("client-ca").items().stream().map(values::path).toList());
  }

  /** A bare list of groups is for the tag that has the audience's name. */
  private Audience audience(YamlNode.Entry entry) {
    if (!(entry.value() instanceof YamlNode.Mapping)) {
      return new Audience(values.tag(entry.key()), groups(entry.value()));
    }
    YamlSection audience = entry.value().section("an audience", "tag", "groups");
    return new Audience(
        values.tag(audience.find("tag").orElse(entry.key())), groups(audience.require("groups")));
  }

  private Rights group(YamlNode.Entry entry) {
    YamlSection group =
        entry.section("group", "read", "subscribe", "verify", "publish-to", "endorse", "operator");
    Optional<YamlNode> subscribe = group.find("subscribe");
    if (subscribe.isPresent() && !subscribe.get().truth()) {
      throw subscribe
          .get()
          .error(
              "a group can only add rights, and one that reads a tag may subscribe; leave this out");
    }
    return new Rights(
        values.tags(group.setting("read")),
        values.tags(group.setting("endorse")),
        values.tags(group.setting("verify")),
        group.setting("publish-to").items().stream()
            .map(item -> known(item, "audience", audienceNames))
            .collect(Collectors.toSet()),
        subscribe.isPresent(),
        group.find("operator").map(YamlNode::truth).orElse(false));
  }

  private ClientEntry named(String name, YamlNode.Entry entry) {
    YamlSection section =
        entry.section(
            "client", "groups", "certificate", "token-sha256", "default-audience", "policies");
    return client(entry.key().location(), name, section);
  }

  private ClientEntry anonymous(YamlNode node) {
    return client(
        node.location(),
        GatewayEntry.ANONYMOUS,
        node.section("'anonymous'", "groups", "default-audience", "policies"));
  }

  private ClientEntry client(Location location, String name, YamlSection section) {
    List<String> own = groups(section.require("groups"));
    Client client = Client.in(own.toArray(String[]::new));
    for (YamlNode subject : section.setting("certificate").items()) {
      Client before = client;
      client =
          subject.checked(() -> before.certificate(subject.text("a subject, such as CN=acme")));
    }
    for (YamlNode hash : section.setting("token-sha256").items()) {
      Client before = client;
      client = hash.checked(() -> before.token(hash.text("a hash from 'defcon token'")));
    }
    for (YamlNode policy : section.setting("policies").items()) {
      client = client.policy(policy(policy, own));
    }
    Optional<YamlNode> fallback = section.find("default-audience");
    return new ClientEntry(
        location,
        name,
        own,
        fallback.isEmpty() ? client : client.defaultAudience(permitted(fallback.get(), own)));
  }

  private Policy policy(YamlNode node, List<String> own) {
    YamlSection policy = node.section("a policy", "audience", "filter", "fields");
    String audience = permitted(policy.require("audience"), own);
    Policy whole =
        policy
            .find("filter")
            .map(
                filter -> {
                  SettingReader.filter(filter); // Its mistakes say where in the filter they are.
                  return filter.checked(() -> Policy.ofSelector(filter.text("a filter"), audience));
                })
            .orElse(Policy.of(Filter.any(), audience));
    return policy
        .find("fields")
        .map(
            list ->
                list.checked(
                    () ->
                        whole.onlyFields(
                            list.items().stream().map(item -> item.text("a field")).toList())))
        .orElse(whole);
  }

  private String permitted(YamlNode node, List<String> own) {
    String audience = known(node, "audience", audienceNames);
    if (own.stream()
        .noneMatch(group -> requireNonNull(groups.get(group)).publishTo().contains(audience))) {
      throw node.error(
          "the client may not publish to "
              + Phrases.quote(audience)
              + "; add it to 'publish-to' of one of its groups");
    }
    return audience;
  }

  private static Map<GatewayLimit, Located<Integer>> limits(YamlNode node) {
    Map<GatewayLimit, Located<Integer>> limits = new EnumMap<>(GatewayLimit.class);
    for (YamlNode.Entry entry : node.entries("limits and their values")) {
      Located<Integer> value = new Located<>(entry.value().location(), entry.value().count());
      if (limits.put(entry.key().choice("limit", GatewayLimit.class), value) != null) {
        throw entry.error("this limit is set twice; keep one");
      }
    }
    return limits;
  }
}
