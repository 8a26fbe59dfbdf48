package io.defcon.internal.flow;

import io.defcon.Label;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.selector.PartsByName;
import io.defcon.internal.selector.Truth;
import org.jspecify.annotations.Nullable;

/**
 * Judges one state of an event for one receiver after another, on one thread.
 *
 * <p>If all parts of a published event have one label, a receiver sees all of it or none. Those who
 * see it and have the same condition then get the same answer, which is worked out once.
 */
@SuppressWarnings("ReferenceEquality") // Equal objects that differ only miss the short way.
public class Matching {
  public final History event;
  public final int revision;

  /** Nobody writes to it. */
  public final LabelledPart[] parts;

  private final @Nullable Label onlyLabel;
  private @Nullable Condition last;
  private boolean lastHeld;
  private @Nullable PartsByName<Label> byName;

  /** Takes the event, and which of its states. */
  protected Matching(History event, int revision) {
    this.event = event;
    this.revision = revision;
    this.parts = event.state(revision);
    this.onlyLabel = revision == 0 ? onlyLabel(parts) : null;
  }

  private static @Nullable Label onlyLabel(LabelledPart[] parts) {
    for (LabelledPart part : parts) {
      if (part.label() != parts[0].label()) {
        return null;
      }
    }
    return parts.length == 0 ? null : parts[0].label();
  }

  /** The same as {@link History#firstMatchesAt}. */
  public final boolean isFor(Condition condition, Label viewer) {
    if (onlyLabel == null) {
      return revision == 0
          ? History.showsAny(parts, viewer) && holds(condition, viewer)
          : event.firstMatchesAt(revision, condition, viewer);
    }
    if (!onlyLabel.canFlowTo(viewer)) {
      return false;
    }
    if (condition != last) {
      lastHeld = holds(condition, onlyLabel);
      last = condition;
    }
    return lastHeld;
  }

  private boolean holds(Condition condition, Label viewer) {
    if (!PartsByName.pays(parts, condition)) {
      return condition.test(parts, viewer) == Truth.TRUE;
    }
    byName = byName == null ? new PartsByName<>(parts) : byName;
    return byName.test(condition, viewer) == Truth.TRUE;
  }
}
