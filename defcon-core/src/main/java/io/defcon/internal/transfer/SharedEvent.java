package io.defcon.internal.transfer;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.internal.message.Envelope;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event with all its states and all their parts, whatever the labels. */
@SuppressWarnings("exports") // Embedders need not have JSpecify.
public final class SharedEvent {
  final Envelope envelope;

  SharedEvent(Envelope envelope) {
    this.envelope = envelope;
  }

  /** The parts of one state, which the caller must not change. A part is one object in all. */
  public List<? extends Part> state(int revision) {
    return Arrays.asList(envelope.history().state(revision).shared());
  }

  /** Whether the filter matches those parts of a state that can flow to a label. */
  public boolean matches(int revision, Filter filter, Label viewer) {
    return envelope.history().state(revision).matches(API.condition(filter), viewer);
  }

  /** What was given to {@link #note}. */
  public @Nullable Object noted() {
    return envelope.crossings();
  }

  /** Keeps something for as long as the event lives. */
  public void note(Object crossings) {
    envelope.noteCrossings(crossings);
  }
}
