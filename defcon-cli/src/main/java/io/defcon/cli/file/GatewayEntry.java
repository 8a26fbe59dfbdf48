package io.defcon.cli.file;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.NodeEntry.Placed;
import io.defcon.cli.text.Place;
import io.defcon.gateway.Client;
import io.defcon.gateway.GatewayLimit;
import io.defcon.gateway.Policy;
import java.nio.file.Path;
import java.util.Collections;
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
    Place place,
    @Nullable Placed<String> host,
    @Nullable Integer port,
    Tls tls,
    Path state,
    Map<String, Rights> groups,
    Map<String, Audience> audiences,
    List<ClientEntry> clients,
    Map<GatewayLimit, Placed<Integer>> limits) {

  /** The name of the client that shows no proof. */
  public static final String ANONYMOUS = "anonymous";

  /** PEM files. */
  public record Tls(Place place, Path certificate, Path key, List<Path> authorities) {}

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
  public record ClientEntry(Place place, String name, List<String> groups, Client client) {}

  /** What all of a client's groups, and their audiences, come to. */
  public Rights rightsOf(ClientEntry client) {
    List<Rights> own =
        client.groups.stream().map(group -> requireNonNull(groups.get(group))).toList();
    Set<String> read = union(own, Rights::read);
    audiences.values().stream()
        .filter(audience -> !Collections.disjoint(audience.groups, client.groups))
        .forEach(audience -> read.add(audience.tag));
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

  boolean endorses(String tag) {
    return groups.values().stream().anyMatch(group -> group.endorse.contains(tag));
  }
}
