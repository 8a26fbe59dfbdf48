package io.defcon.internal.flow;

import io.defcon.Label;
import io.defcon.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A principal's current input label, narrowed by the endorsements that a subscription asks for. */
public class Viewpoint {
  final Principal principal;
  private final Tag @Nullable [] endorsers;

  /** A principal is its own plain viewpoint. */
  Viewpoint() {
    this.principal = (Principal) this;
    this.endorsers = null;
  }

  private Viewpoint(Principal principal, List<Tag> endorsers) {
    this.principal = principal;
    this.endorsers = endorsers.toArray(new Tag[0]);
  }

  /** The same principal's viewpoint for a subscription that asks for these endorsements. */
  public final Viewpoint endorsedBy(List<Tag> tags) {
    return tags.isEmpty() ? this : new Viewpoint(principal, tags);
  }

  /** The label that parts must flow to now. Not cached, since that would keep old tags alive. */
  public final Label label() {
    return narrow(principal.in());
  }

  final Label narrow(Label label) {
    return endorsers == null ? label : label.plusIntegrity(endorsers);
  }
}
