package io.defcon.internal.deploy;

import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.host.Auditor;
import io.defcon.internal.flow.Labels;
import io.defcon.internal.unit.UnitInstance;
import io.defcon.internal.unit.UnitVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What to go back to if a replacement fails in its start. Used on the worker. */
final class Fallback {
  final UnitInstance unit;
  final UnitVersion version;
  final @Nullable Object handed;

  /** What the new spec grants and no earlier one did. */
  final List<Map.Entry<Tag, Privilege>> grants;

  private final Labels labels;
  private final List<Map.Entry<Tag, Privilege>> gained;
  private final List<Map.Entry<Tag, Privilege>> dropped = new ArrayList<>();

  /** Takes the successor before it has been given those grants. */
  Fallback(
      UnitInstance unit,
      UnitVersion version,
      @Nullable Object handed,
      UnitInstance successor,
      List<Map.Entry<Tag, Privilege>> grants) {
    this.unit = unit;
    this.version = version;
    this.handed = handed;
    this.grants = grants;
    this.labels = unit.labels();
    this.gained =
        grants.stream()
            .filter(grant -> !successor.holds(grant.getKey(), grant.getValue()))
            .toList();
  }

  /** The successor has dropped a privilege. */
  void dropped(Tag tag, Privilege privilege) {
    dropped.add(Map.entry(tag, privilege));
  }

  /** The labels to go on with. */
  Labels labelsAfter(UnitInstance failed) {
    return failed.fallbackLabels(labels);
  }

  /** Gives the unit that goes on the privileges that the old version had. */
  void restorePrivileges(UnitInstance to) {
    dropped.forEach(each -> to.grant(each.getKey(), each.getValue()));
    for (Map.Entry<Tag, Privilege> each : gained) {
      to.drop(each.getKey(), each.getValue());
      to.audit(Auditor.Kind.DROPPED, each.getKey(), each.getValue());
    }
  }
}
