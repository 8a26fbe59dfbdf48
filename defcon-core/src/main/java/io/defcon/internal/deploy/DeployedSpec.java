package io.defcon.internal.deploy;

import static java.util.Objects.requireNonNullElse;

import io.defcon.Label;
import io.defcon.Limits;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.apidata.SpecData;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.unit.CheckedSpec;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the specs of one deployment have settled, and no later one may change or repeat. */
final class DeployedSpec {
  /** The first spec, without its class and config, which an ended unit must not keep alive. */
  private final SpecData<Label, Tag, Privilege, Limits> deployed;

  /** What specs have granted so far. A privilege that the unit has dropped is not given again. */
  private final Set<Map.Entry<Tag, Privilege>> granted;

  DeployedSpec(CheckedSpec first) {
    deployed = first.spec().copy();
    deployed.type = null;
    deployed.config = Map.of();
    granted = new HashSet<>(deployed.grants);
  }

  /**
   * Any thread. Refuses a spec that asks for what a successor cannot have. Takes the unit's labels.
   */
  void check(SpecData<Label, Tag, Privilege, Limits> spec, Labels now) {
    boolean same =
        (spec.input == null
                || spec.input.equals(requireNonNullElse(deployed.input, Label.PUBLIC))
                || spec.input.equals(now.in()))
            && (spec.output == null
                || spec.output.equals(requireNonNullElse(deployed.output, Label.PUBLIC))
                || spec.output.equals(now.out()))
            && (spec.declassified.isEmpty()
                || Set.copyOf(spec.declassified).equals(Set.copyOf(deployed.declassified)))
            && (spec.limits == null || spec.limits.equals(deployed.limits))
            && (!spec.essential || deployed.essential)
            && (spec.worker == null || spec.worker.equals(deployed.worker))
            && (spec.jvm == null || spec.jvm.equals(deployed.jvm));
    if (!same) {
      throw new IllegalArgumentException(
          "A replacement keeps the unit's labels, limits, worker and JVM. Leave input, output, declassify, limits, essential, worker and the child JVM out of its spec or as they were deployed, or else undeploy and deploy.");
    }
  }

  /** The worker. Those of a spec's grants that no earlier one made, which now count as made. */
  List<Map.Entry<Tag, Privilege>> newGrants(CheckedSpec next) {
    return next.spec().grants.stream().filter(granted::add).toList();
  }

  /** The worker. Takes those back, since the replacement has failed. */
  void forget(List<Map.Entry<Tag, Privilege>> grants) {
    grants.forEach(granted::remove);
  }
}
