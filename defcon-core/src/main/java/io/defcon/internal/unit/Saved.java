package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.host.Snapshot;
import io.defcon.internal.flow.TagState;
import java.time.Instant;
import java.util.stream.Stream;

/** A snapshot that a runtime took. No other is restored, since its label must be true. */
record Saved(Label label, Object state, Instant time) implements Snapshot {
  static Saved of(Snapshot snapshot) {
    if (requireNonNull(snapshot, "snapshot") instanceof Saved saved) {
      return saved;
    }
    throw new IllegalArgumentException(
        "This is no snapshot of a runtime's. Take one with UnitHandle.snapshot.");
  }

  boolean fits(Label input) {
    return label.canFlowTo(input);
  }

  void checkFits(Label input) {
    if (!fits(input)) {
      throw new IllegalArgumentException(misfit(input));
    }
  }

  /** For the host, by the tags' names. */
  String misfit(Label input) {
    return "The snapshot cannot flow to the unit's input label. "
        + Stream.concat(
                label.secrecy().stream()
                    .filter(tag -> !input.secrecy().contains(tag))
                    .map(tag -> "it is secret to '" + TagState.nameOf(tag) + "'"),
                input.integrity().stream()
                    .filter(tag -> !label.integrity().contains(tag))
                    .map(tag -> "it lacks the endorsement '" + TagState.nameOf(tag) + "'"))
            .findFirst()
            .map(reason -> "For one, " + reason + ". ")
            .orElse("")
        + "Use a snapshot that was taken at this label or a lower one.";
  }

  /** Without the state, which can be secret and of any size. */
  @Override
  public String toString() {
    return "Snapshot[" + time + "]";
  }
}
