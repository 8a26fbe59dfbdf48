package io.defcon.cli.file;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.NodeEntry.Located;
import io.defcon.cli.text.Location;
import io.defcon.gateway.Client;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.Policy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The checked {@code gateway} section. No key or certificate has been read.
 *
 * @param host null for loopback
 * @param port null for the usual one
 */
public record GatewayEntry(
    Location location,
    @Nullable Located<String> host,
    @Nullable Integer port,
    Tls tls,
    Path state,
    Map<String, Rights> groups,
    Map<String, Audience> audiences,
    List<ClientEntry> clients,
    Map<GatewayLimit, Located<Integer>> limits) {

  /** The name of the client that shows no proof. */
  public static final String ANONYMOUS = "anonymous";

  /** PEM files. */
  public record Tls(Location location, Path certificate, Path key, List<Path> authorities) {}

  /** What a group may do, by the names of tags and audiences. */
  public record Rights(
      Set<String> read,
      Set<String> endorse,
      Set<String> verify,
      Set<String> publishTo,
      boolean subscribe,
      boolean operator) {}

  /** A tag, and the groups that may read it. */
  public record Audience(String tag, List<String> groups) {}

  /** A client, named or anonymous. */
  public record ClientEntry(Location location, String name, List<String> groups, Client client) {}

  /** Gives what all of a client's groups, and their audiences, come to. */
  public Function<ClientEntry, Rights> rights() {
    Map<String, List<String>> tagsByGroup = new HashMap<>();
    for (Audience audience : audiences.values()) {
      for (String group : audience.groups) {
        tagsByGroup.computeIfAbsent(group, any -> new ArrayList<>()).add(audience.tag);
      }
    }
    Map<List<String>, Rights> known = new HashMap<>();
    return client -> known.computeIfAbsent(client.groups, own -> rightsOf(own, tagsByGroup));
  }

  private Rights rightsOf(List<String> names, Map<String, List<String>> tagsByGroup) {
    List<Rights> own = names.stream().map(group -> requireNonNull(groups.get(group))).toList();
    Set<String> read = union(own, Rights::read);
    names.forEach(group -> read.addAll(tagsByGroup.getOrDefault(group, List.of())));
    return new Rights(
        read,
        union(own, Rights::endorse),
        union(own, Rights::verify),
        union(own, Rights::publishTo),
        !read.isEmpty() || own.stream().anyMatch(Rights::subscribe),
        own.stream().anyMatch(Rights::operator));
  }

  private static Set<String> union(List<Rights> all, Function<Rights, Set<String>> names) {
    return all.stream()
        .map(names)
        .flatMap(Set::stream)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The tag of an audience, or none for the public. */
  public Set<String> secrecyOf(String audience) {
    return audience.equals(Policy.PUBLIC)
        ? Set.of()
        : Set.of(requireNonNull(audiences.get(audience)).tag);
  }

  /** The tags that some group may endorse with. */
  Set<String> endorsed() {
    return union(List.copyOf(groups.values()), Rights::endorse);
  }
}
