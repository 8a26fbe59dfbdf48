package io.defcon.cli.file;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.cli.file.GatewayEntry.Audience;
import io.defcon.cli.file.GatewayEntry.ClientEntry;
import io.defcon.cli.file.GatewayEntry.Rights;
import io.defcon.cli.file.NodeEntry.Placed;
import io.defcon.cli.text.Place;
import io.defcon.cli.text.Words;
import io.defcon.cli.yaml.Node;
import io.defcon.cli.yaml.Section;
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

  private final Values values;
  private final Path usualState;
  private final Set<String> groupNames = new LinkedHashSet<>();
  private final Set<String> audienceNames = new LinkedHashSet<>();
  private final Map<String, Rights> groups = new LinkedHashMap<>();

  GatewaySection(Values values, Path usualState) {
    this.values = values;
    this.usualState = usualState;
  }

  GatewayEntry read(Node whole) {
    Section gateway =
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
    List<Node.Entry> groupEntries = gateway.require("groups").entries("groups by name");
    groupEntries.forEach(entry -> declare(entry, groupNames));
    audienceNames.add(Policy.PUBLIC);
    Map<String, Audience> audiences = new LinkedHashMap<>();
    Set<String> audienceTags = new HashSet<>();
    for (Node.Entry entry : gateway.get("audiences").entries("audiences by name")) {
      String name = declare(entry, audienceNames);
      Audience audience = audience(entry);
      if (!audienceTags.add(audience.tag())) {
        throw entry.mistake(
            "another audience has this tag, and each would read the other's events; give each its own");
      }
      audiences.put(name, audience);
    }
    groupEntries.forEach(entry -> groups.put(Values.name(entry.key()), group(entry)));
    Set<String> clientNames = new HashSet<>(Set.of(GatewayEntry.ANONYMOUS));
    List<ClientEntry> clients = new ArrayList<>();
    for (Node.Entry entry : gateway.get("clients").entries("clients by name")) {
      clients.add(named(declare(entry, clientNames), entry));
    }
    gateway.find("anonymous").ifPresent(node -> clients.add(anonymous(node)));
    if (clients.isEmpty()) {
      throw whole.mistake("nobody could use the gateway; add 'clients'");
    }
    return new GatewayEntry(
        whole.place(),
        gateway
            .find("host")
            .map(node -> new Placed<>(node.place(), node.text("an address")))
            .orElse(null),
        gateway.find("port").map(node -> node.count("a port", 0, LAST_PORT)).orElse(null),
        tls(gateway.require("tls")),
        gateway.find("state").map(this::state).orElse(usualState),
        groups,
        audiences,
        clients,
        limits(gateway.get("limits")));
  }

  /** An empty path would be the file's own folder, where the usual one's policies are not. */
  private Path state(Node node) {
    if (node.text("a path").isBlank()) {
      throw node.mistake("'state' is empty; give the gateway a folder, or remove the key");
    }
    return values.path(node);
  }

  private static String declare(Node.Entry entry, Set<String> taken) {
    String name = Values.name(entry.key());
    if (!taken.add(name)) {
      throw entry.mistake(Words.quote(name) + " has a meaning here already; choose another name");
    }
    return name;
  }

  private static String known(Node node, String kind, Set<String> names) {
    String name = Values.name(node);
    if (!names.contains(name)) {
      throw node.mistake(
          "unknown " + kind + " " + Words.quote(name) + "; " + Words.suggest(name, names));
    }
    return name;
  }

  private List<String> groups(Node list) {
    if (list.isEmpty()) {
      throw list.mistake(
          "this list of groups has nothing in it; name some, or write [] if you mean none");
    }
    return list.items().stream().map(item -> known(item, "group", groupNames)).toList();
  }

  private GatewayEntry.Tls tls(Node node) {
    Section tls = node.section("'tls'", "certificate", "key", "client-ca");
    return new GatewayEntry.Tls(
        node.place(),
        values.path(tls.require("certificate")),
        values.path(tls.require("key")),
        tls.setting("client-ca").items().stream().map(values::path).toList());
  }

  /** A bare list of groups is for the tag that has the audience's name. */
  private Audience audience(Node.Entry entry) {
    if (!(entry.value() instanceof Node.Mapping)) {
      return new Audience(values.tag(entry.key()), groups(entry.value()));
    }
    Section audience = entry.value().section("an audience", "tag", "groups");
    return new Audience(
        values.tag(audience.find("tag").orElse(entry.key())), groups(audience.require("groups")));
  }

  private Rights group(Node.Entry entry) {
    Section group =
        entry
            .value()
            .section(
                "the group " + Words.quote(Values.name(entry.key())),
                "read",
                "subscribe",
                "verify",
                "publish-to",
                "endorse",
                "operator");
    Optional<Node> subscribe = group.find("subscribe");
    if (subscribe.isPresent() && !subscribe.get().truth()) {
      throw subscribe
          .get()
          .mistake(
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
        group.find("operator").map(Node::truth).orElse(false));
  }

  private ClientEntry named(String name, Node.Entry entry) {
    Section section =
        entry
            .value()
            .section(
                "the client " + Words.quote(name),
                "groups",
                "certificate",
                "token-sha256",
                "default-audience",
                "policies");
    return client(entry.key().place(), name, section);
  }

  private ClientEntry anonymous(Node node) {
    return client(
        node.place(),
        GatewayEntry.ANONYMOUS,
        node.section("'anonymous'", "groups", "default-audience", "policies"));
  }

  private ClientEntry client(Place place, String name, Section section) {
    List<String> own = groups(section.require("groups"));
    Client client = Client.in(own.toArray(String[]::new));
    for (Node subject : section.setting("certificate").items()) {
      Client before = client;
      client =
          subject.checked(() -> before.certificate(subject.text("a subject, such as CN=acme")));
    }
    for (Node hash : section.setting("token-sha256").items()) {
      Client before = client;
      client = hash.checked(() -> before.token(hash.text("a hash from 'defcon token'")));
    }
    for (Node policy : section.setting("policies").items()) {
      client = client.policy(policy(policy, own));
    }
    Optional<Node> fallback = section.find("default-audience");
    return new ClientEntry(
        place,
        name,
        own,
        fallback.isEmpty() ? client : client.defaultAudience(permitted(fallback.get(), own)));
  }

  private Policy policy(Node node, List<String> own) {
    Section policy = node.section("a policy", "audience", "filter", "fields");
    String audience = permitted(policy.require("audience"), own);
    Policy whole =
        policy
            .find("filter")
            .map(
                filter -> {
                  Values.filter(filter); // Its mistakes say where in the filter they are.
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

  private String permitted(Node node, List<String> own) {
    String audience = known(node, "audience", audienceNames);
    if (own.stream()
        .noneMatch(group -> requireNonNull(groups.get(group)).publishTo().contains(audience))) {
      throw node.mistake(
          "the client may not publish to "
              + Words.quote(audience)
              + "; add it to 'publish-to' of one of its groups");
    }
    return audience;
  }

  private static Map<GatewayLimit, Placed<Integer>> limits(Node node) {
    Map<GatewayLimit, Placed<Integer>> limits = new EnumMap<>(GatewayLimit.class);
    for (Node.Entry entry : node.entries("limits and their values")) {
      Placed<Integer> value = new Placed<>(entry.value().place(), entry.value().count());
      if (limits.put(entry.key().choice("limit", GatewayLimit.class), value) != null) {
        throw entry.mistake("this limit is set twice; keep one");
      }
    }
    return limits;
  }
}
