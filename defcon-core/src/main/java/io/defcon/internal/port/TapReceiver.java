package io.defcon.internal.port;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.SubscriptionOptions;
import io.defcon.Tag;
import io.defcon.host.Tap;
import io.defcon.internal.explain.Explainer;
import io.defcon.internal.filter.TruthValue;
import io.defcon.internal.flow.DeliveryRound;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.TagState;
import io.defcon.internal.message.Envelope;
import io.defcon.internal.message.WorkerMessage;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A {@link Tap}'s subscription: it reads at the top of the lattice, and gets every state. */
final class TapReceiver extends HostReceiver {
  private record Seen(
      String publisher, Instant time, int revision, List<Part> parts, EventParts state)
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

  private final AtomicBoolean counted = new AtomicBoolean(true);

  TapReceiver(Endpoint endpoint, Filter filter, SubscriptionOptions options, Tap tap) {
    super(endpoint, null, filter, API.data(options));
    this.tap = requireNonNull(tap, "tap");

    endpoint.ports.dispatcher.countTap(1);
  }

  @Override
  protected void accept(DeliveryRound round) {
    EventParts state = round.state();
    Label all = Label.PUBLIC;
    for (LabelledPart part : state.shared()) {
      all = all.join(part.label());
    }
    Label viewer =
        endorsers == null ? all : all.plusIntegrity(endorsers.integrity().toArray(new Tag[0]));
    List<Part> shown =
        Stream.of(state.shared())
            .filter(part -> part.visibleAt(viewer))
            .map(Part.class::cast)
            .toList();
    // A release may delete the last part, and a tap is owed that state too.
    if ((endorsers != null && shown.isEmpty()) || filter().test(state, viewer) != TruthValue.TRUE) {
      return;
    }
    WorkerMessage sender = Envelope.senderOf(state);
    Instant time = sender.time() != null ? sender.time() : endpoint.ports.dispatcher.clock().now();
    Seen seen = new Seen(sender.role().name(), time, state.revision(), shown, state);
    hand(state, viewer, () -> tap.onEvent(seen));
  }

  @Override
  protected void onCancel() {
    super.onCancel();
    if (counted.getAndSet(false)) {
      endpoint.ports.dispatcher.countTap(-1);
      endpoint.close();
    }
  }
}
