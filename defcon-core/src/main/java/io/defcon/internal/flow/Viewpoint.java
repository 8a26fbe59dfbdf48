package io.defcon.internal.flow;

import io.defcon.Label;
import io.defcon.Tag;
import java.util.List;

/** A principal's current input label, narrowed by the endorsements that a subscription asks for. */
public final class Viewpoint {
  final Principal principal;
  private final Tag[] endorsers;

  /** The input label itself. */
  public Viewpoint(Principal principal) {
    this(principal, List.of());
  }

  private Viewpoint(Principal principal, List<Tag> endorsers) {
    this.principal = principal;
    this.endorsers = endorsers.toArray(new Tag[0]);
  }

  /** The same principal's viewpoint for a subscription that asks for these endorsements. */
  public Viewpoint endorsedBy(List<Tag> tags) {
    return tags.isEmpty() ? this : new Viewpoint(principal, tags);
  }

  /** The label that parts must flow to now. Not cached, since that would keep old tags alive. */
  public Label label() {
    return narrow(principal.in());
  }

  Label narrow(Label label) {
    return endorsers.length == 0 ? label : label.plusIntegrity(endorsers);
  }
}
