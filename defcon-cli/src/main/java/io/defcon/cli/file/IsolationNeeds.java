package io.defcon.cli.file;

import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import io.defcon.cli.yaml.YamlNode;
import io.defcon.cli.yaml.YamlSection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a unit's entry says about where it may run.
 *
 * @param least the weakest isolation that it may have
 * @param heapMib its share of a child JVM's heap, if it states one
 * @param apartFrom the units that it will not share a JVM with, and where each is named
 * @param jvm the child JVM that it is pinned to
 */
public record IsolationNeeds(
    Isolation least,
    @Nullable Integer heapMib,
    Map<String, Location> apartFrom,
    @Nullable String jvm) {
  /** What plans call the runtime's own JVM. */
  public static final String HOST = "host";

  private static final int LEAST_HEAP_MIB = 32;
  private static final int MOST_HEAP_MIB = 1 << 20;

  /** The levels, weakest first. */
  public enum Isolation {
    TRUSTED,
    WOVEN,
    PROCESS
  }

  static IsolationNeeds read(YamlSection unit) {
    Optional<YamlNode> jvm = unit.find("jvm");
    Isolation least =
        unit.find("isolation")
            .map(node -> node.choice("level of isolation", Isolation.class))
            .orElse(jvm.isPresent() ? Isolation.PROCESS : Isolation.WOVEN);
    if (jvm.isPresent()
        && (least != Isolation.PROCESS || SettingReader.name(jvm.get()).equalsIgnoreCase(HOST))) {
      throw jvm.get()
          .error(
              "'jvm' names a child JVM; remove it to let the unit run in the host's, or else give another name and 'isolation: process'");
    }
    Map<String, Location> apartFrom = new LinkedHashMap<>();
    unit.setting("apart-from")
        .items()
        .forEach(other -> apartFrom.put(SettingReader.name(other), other.location()));
    return new IsolationNeeds(
        least,
        unit.orNull("heap-mib", node -> heap(node, least)),
        apartFrom,
        jvm.map(SettingReader::name).orElse(null));
  }

  private static int heap(YamlNode node, Isolation least) {
    int mib = node.count("a number of MiB", LEAST_HEAP_MIB, MOST_HEAP_MIB);
    if (least != Isolation.PROCESS) {
      throw node.error("only a child JVM has a heap of its own; add 'isolation: process'");
    }
    return mib;
  }

  /** Refuses wishes that no plan can meet. */
  static void check(List<DeploymentSpec.UnitEntry> units) {
    Map<String, IsolationNeeds> all = new LinkedHashMap<>();
    units.forEach(unit -> all.put(unit.name(), unit.needs()));
    all.forEach(
        (name, own) ->
            own.apartFrom.forEach(
                (otherName, location) -> {
                  IsolationNeeds other = all.get(otherName);
                  if (other == null) {
                    throw location.error(Phrases.unknown("unit", otherName, all.keySet()));
                  } else if (name.equals(otherName)) {
                    throw location.error("a unit cannot be apart from itself; name the others");
                  } else if (own.least == Isolation.TRUSTED && other.least == Isolation.TRUSTED) {
                    throw location.error(
                        "both units are trusted, and so run in the host's JVM; make one of them woven");
                  } else if (own.jvm != null && own.jvm.equals(other.jvm)) {
                    throw location.error(
                        "both units are pinned to the JVM "
                            + Phrases.quote(own.jvm)
                            + "; give one of them another");
                  }
                }));
  }
}
