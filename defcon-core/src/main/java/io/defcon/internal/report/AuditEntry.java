package io.defcon.internal.report;

import io.defcon.Tag;
import io.defcon.host.Auditor;
import io.defcon.host.UnitInfo;
import io.defcon.internal.flow.TagState;
import io.defcon.internal.sandbox.SafeText;
import java.time.Instant;
import java.util.Optional;

/** An {@link Auditor.Entry}. */
public record AuditEntry(
    Instant time, UnitInfo unit, Auditor.Kind kind, Optional<Tag> tag, String detail)
    implements Auditor.Entry {
  @Override
  public String toString() {
    return SafeText.oneLine(
        time
            + " "
            + kind
            + tag.map(named -> " '" + TagState.nameOf(named) + "'").orElse("")
            + " "
            + detail
            + ": "
            + unit);
  }
}
