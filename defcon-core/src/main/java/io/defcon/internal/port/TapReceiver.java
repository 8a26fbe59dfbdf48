package io.defcon.internal.port;

import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.host.Tap;
import io.defcon.internal.access.Internals;
import io.defcon.internal.dispatch.Envelope;
import io.defcon.internal.dispatch.Message;
import io.defcon.internal.dispatch.Round;
import io.defcon.internal.explain.Explainer;
import io.defcon.internal.flow.History;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.TagState;
import io.defcon.internal.selector.Truth;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@link Tap}'s subscription: it reads at the top of the lattice, and gets every state. */
final class TapReceiver extends HostReceiver {
  private record Seen(
      String publisher, Instant time, int revision, List<Part> parts, History history)
      implements Tap.Observation, Explainer.Traceable {
    @Override
    public String toString() {
      return parts.stream()
          .map(part -> part + " " + named(part.label()))
          .collect(Collectors.joining(", ", publisher + ": {", "}"));
    }

    private static String named(Label label) {
      return "(secrecy "
          + label.secrecy().stream().map(TagState::nameOf).toList()
          + ", integrity "
          + label.integrity().stream().map(TagState::nameOf).toList()
          + ")";
    }
  }

  private final Tap tap;
  private final Tag[] endorsers;
  private final AtomicBoolean counted = new AtomicBoolean(true);

  TapReceiver(Endpoint endpoint, Filter filter, SubscriptionOptions options, Tap tap) {
    super(endpoint, null, filter, Internals.data(options));
    this.tap = requireNonNull(tap, "tap");
    this.endorsers = Internals.data(options).endorsers.toArray(new Tag[0]);
    worker.dispatcher().countTap(1);
  }

  @Override
  protected void offer(Round round) {
    Envelope event = round.envelope();
    int revision = round.revision;
    LabelledPart[] parts = event.state(revision);
    Label all = Label.PUBLIC;
    for (LabelledPart part : parts) {
      all = all.join(part.label());
    }
    Label viewer = all.plusIntegrity(endorsers);
    // A release may delete the last part, and a tap is owed that state too.
    boolean anyVisible =
        endorsers.length == 0 || Stream.of(parts).anyMatch(part -> part.visibleAt(viewer));
    if (!anyVisible || condition.test(parts, viewer) != Truth.TRUE) {
      return;
    }
    Message sender = event.senderOf(revision);
    Instant time = sender.time() != null ? sender.time() : worker.dispatcher().clock().now();
    List<Part> shown =
        endorsers.length == 0
            ? List.of(parts)
            : Stream.of(parts)
                .filter(part -> part.visibleAt(viewer))
                .map(Part.class::cast)
                .toList();
    Seen seen = new Seen(sender.role().name(), time, revision, shown, event);
    hand(parts, part -> part.visibleAt(viewer), () -> tap.onEvent(seen));
  }

  @Override
  protected void onCancel() {
    super.onCancel();
    if (counted.getAndSet(false)) {
      worker.dispatcher().countTap(-1);
      endpoint.close();
    }
  }
}
