package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.host.Snapshot;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot that a runtime took. No other is restored, since its labels must be true.
 *
 * @param labels the unit's, when it was taken
 * @param origin stands for the deployment
 */
public record SavedState(Labels labels, Object origin, Object state, Instant time)
    implements Snapshot {
  /** A snapshot of the host's, if a runtime took it. */
  public static SavedState of(Snapshot snapshot) {
    if (requireNonNull(snapshot, "snapshot") instanceof SavedState saved) {
      return saved;
    }
    throw new IllegalArgumentException(
        "This is no snapshot of a runtime's. Take one with UnitHandle.snapshot.");
  }

  @Override
  public Label label() {
    return labels.in();
  }

  /**
   * Why a unit with these labels may not start from it, for the host, or null if it may. To anyone
   * but its own successor the state is also something that the unit wrote, so the reader must be
   * able to read its output, or be able to say no more than it could.
   */
  public @Nullable String misfit(Labels reader, @Nullable Object deployment) {
    if (!label().canFlowTo(reader.in())) {
      return explain(label(), reader.in());
    }
    boolean outputFits =
        origin.equals(deployment)
            || labels.out().canFlowTo(reader.in())
            || labels.out().canFlowTo(reader.out());
    return outputFits ? null : explain(labels.out(), reader.in());
  }

  private static String explain(Label from, Label to) {
    return "The snapshot cannot flow to the unit: "
        + Stream.concat(
                from.secrecy().stream()
                    .filter(tag -> !to.secrecy().contains(tag))
                    .map(tag -> "it is secret to '" + TagState.nameOf(tag) + "'"),
                to.integrity().stream()
                    .filter(tag -> !from.integrity().contains(tag))
                    .map(tag -> "it lacks the endorsement '" + TagState.nameOf(tag) + "'"))
            .findFirst()
            .orElseThrow()
        + ". Use one that was taken at the unit's labels, or at lower ones.";
  }

  /** Without the state, which can be secret and of any size. */
  @Override
  public String toString() {
    return "Snapshot[" + time + "]";
  }
}
