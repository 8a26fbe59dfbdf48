package io.defcon.cli.file;

import io.defcon.FailurePolicy;
import io.defcon.Filter;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.SubscriptionOptions;
import io.defcon.cli.text.Location;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A checked deployment file. Tags are still names, and no jar has been opened. */
public record DeploymentSpec(
    Path file,
    Path state,
    List<String> tags,
    Settings settings,
    Map<String, Jar> jars,
    Map<String, Code> offers,
    List<UnitEntry> units,
    List<PortEntry> ports,
    List<Retained> retained,
    List<FileGate> gates,
    @Nullable NodeEntry node,
    @Nullable GatewayEntry gateway) {

  /** What holds for the whole runtime. */
  public record Settings(
      int workers, Limits limits, @Nullable Endpoint audit, @Nullable Endpoint verdicts) {}

  /** A unit jar, followed by its libraries. */
  public record Jar(Location location, List<Path> files) {}

  /** A class in the jar of that name. Without a name, it is the jar's only unit. */
  public record Code(Location location, String jar, @Nullable String className) {}

  /** A label by its tags' names. */
  public record Names(Set<String> secrecy, Set<String> integrity) {}

  /** Stands for a tag in a unit's config. */
  public record TagName(String name) {}

  /** What a unit starts with, on this node or another. */
  public record Powers(
      Names input,
      Names output,
      Set<String> declassify,
      Map<String, Set<Privilege>> grants,
      Map<String, Object> config) {}

  /** A unit to deploy. */
  public record UnitEntry(
      String name,
      Code code,
      Powers powers,
      Limits limits,
      FailurePolicy onFailure,
      boolean essential,
      @Nullable Integer worker,
      @Nullable Duration snapshotEvery,
      IsolationNeeds needs) {}

  /** A stateless gate that reads the files under a folder, and replies at a label. */
  public record FileGate(String name, Location location, Path folder, Names label) {}

  /** A file, or without a path the standard input or output. */
  public record Endpoint(Location location, @Nullable Path path) {}

  /** A port that publishes the lines it reads, or writes the events that match, or both. */
  public record PortEntry(
      String name,
      Names label,
      @Nullable Endpoint read,
      @Nullable Endpoint write,
      Filter filter,
      SubscriptionOptions options) {}

  /** Events to keep for later subscriptions. */
  public record Retained(Filter filter, String key, Set<String> endorsers) {}
}
