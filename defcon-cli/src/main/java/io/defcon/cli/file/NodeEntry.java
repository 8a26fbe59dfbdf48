package io.defcon.cli.file;

import io.defcon.Filter;
import io.defcon.cli.file.DeploymentSpec.Jar;
import io.defcon.cli.file.DeploymentSpec.Powers;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.remote.node.NodeBuilder;
import io.defcon.remote.trust.Address;
import io.defcon.remote.trust.Credential;
import io.defcon.remote.trust.Delegation;
import io.defcon.remote.trust.NodeId;
import io.defcon.remote.trust.TagName;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * The file's {@code node} section, with its certificates read. The key has not been opened.
 *
 * @param formerAddresses its own from before its topic was renamed, oldest first
 * @param tags the global name of each declared tag
 * @param tuning sets each size and time that the file gives
 * @param renewable the peers' addresses and the delegations, by their files
 * @param files the certificates' files
 */
public record NodeEntry(
    Location location,
    Located<Path> key,
    Located<Address> address,
    List<Located<Address>> formerAddresses,
    Path state,
    Map<String, Located<String>> kafka,
    List<PeerEntry> peers,
    Map<String, TagName> tags,
    List<Located<Delegation>> delegations,
    List<Consumer<NodeBuilder>> tuning,
    Map<Path, Credential> renewable,
    List<Path> files) {

  /**
   * Something, and where the file names it.
   *
   * @param <T> its type
   */
  public record Located<T>(Location location, T value) {}

  /** Another node. */
  public record PeerEntry(
      String name,
      Located<Address> address,
      List<Filter> exports,
      List<Permitted> permits,
      List<Invoked> invoked) {}

  /** A jar that the peer may have deployed here. */
  public record Permitted(Jar jar, int times) {}

  /** A unit that the peer is asked to deploy. */
  public record Invoked(
      Location location, String name, String sha256, String className, Powers powers) {}

  /**
   * For each node, the declared tags that it created, or is trusted with by the certificates that
   * hold now. A declared tag is of no class, so only a certificate for that very tag counts.
   */
  public Map<NodeId, Set<String>> trust() {
    Map<NodeId, Set<String>> trust = new HashMap<>();
    Map<TagName, String> declared = new HashMap<>();
    tags.forEach(
        (local, global) -> {
          declared.put(global, local);
          trust.computeIfAbsent(global.creator(), any -> new TreeSet<>()).add(local);
        });
    Instant now = Instant.now();
    for (Located<Delegation> one : delegations) {
      for (Delegation link = one.value; link != null; link = link.parent().orElse(null)) {
        String local = declared.get(link.tag());
        if (local != null && now.isBefore(link.expiry())) {
          trust.computeIfAbsent(link.subject(), any -> new TreeSet<>()).add(local);
        }
      }
    }
    return trust;
  }

  /** Reads a key or a certificate. What is wrong with it is a mistake at that place. */
  public static <T extends Credential> T read(Location location, Path file, Class<T> type) {
    try {
      return Credential.read(file, type);
    } catch (IOException e) {
      throw location.error((location.line() == 0 ? "" : file + ": ") + Phrases.reasonFor(e));
    }
  }
}
