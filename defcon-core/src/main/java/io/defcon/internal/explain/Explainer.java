package io.defcon.internal.explain;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Freezable;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Explanation;
import io.defcon.host.Tap;
import io.defcon.internal.dispatch.Receiver;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.filter.Junction;
import io.defcon.internal.filter.PartPath;
import io.defcon.internal.filter.TruthValue;
import io.defcon.internal.flow.EventParts;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.History;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.flow.ManagedRouting;
import io.defcon.internal.flow.Principal;
import io.defcon.internal.flow.TagState;
import io.defcon.internal.sandbox.SafeText;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says in words what the flow rules decide about one event. It decides nothing, and grants nothing.
 */
public final class Explainer {
  private static final int MAX_REASONS = 100;
  private static final int MAX_SHOWN_CHARS = 200;
  private static final int MAX_LISTED = 10;

  /** An observation that knows its event. */
  public interface Traceable {
    /** The state that it shows. */
    EventParts state();
  }

  private record Result(boolean delivered, List<String> reasons) implements Explanation {
    @Override
    public String toString() {
      return String.join(System.lineSeparator(), reasons);
    }
  }

  private final EventParts state;
  private final LabelledPart[] parts;
  private final Set<String> matches = new LinkedHashSet<>();
  private final Set<String> obstacles = new LinkedHashSet<>();

  private Explainer(EventParts state) {
    this.state = state;
    this.parts = state.shared();
  }

  /** For an event that a port or unit holds. */
  public static Explainer of(Event event) {
    if (requireNonNull(event, "event") instanceof Handle handle) {
      return new Explainer(handle.preview());
    }
    throw new IllegalArgumentException(
        "This is not one of the runtime's events. Make it with a port.");
  }

  /** For one that a tap has seen. */
  public static Explainer of(Tap.Observation event) {
    if (requireNonNull(event, "event") instanceof Traceable seen) {
      return new Explainer(seen.state());
    }
    throw new IllegalArgumentException(
        "This is not one of the runtime's observations. Take it from a tap.");
  }

  /** Adds a reason why the event is not delivered, or not whole. */
  public void note(String reason) {
    if (obstacles.size() <= MAX_REASONS) {
      obstacles.add(SafeText.oneLine(reason));
    }
  }

  /** Goes through the subscriptions of one unit or port. */
  public void judge(String who, Principal principal, List<Receiver> subscriptions) {
    if (subscriptions.isEmpty()) {
      note(who + " has no subscriptions.");
    }
    Label in = principal.labels().in();
    for (Receiver subscription : subscriptions) {
      Label viewer = subscription.viewer();
      ManagedRouting routing = subscription.routing();
      String through = " through [" + shown(subscription.filter()) + "]";
      if (state.revision() > 0 && subscription.asPublished) {
        note(
            who
                + " does not get it"
                + through
                + ": that takes events only as published, and this is a release.");
      } else if (routing != null) {
        judgeManaged(who, through, subscription.filter(), routing.preview(state, in), in, viewer);
      } else if (History.firstMatches(state, subscription.filter(), viewer)) {
        matches.add(SafeText.oneLine(who + " gets it" + through + "."));
        noteHidden(who, in, viewer);
      } else {
        noteMismatch(who + " does not get it" + through, subscription.filter(), viewer);
        noteHidden(who, in, viewer);
      }
    }
  }

  private void judgeManaged(
      String who, String through, Condition filter, List<Label> targets, Label in, Label viewer) {
    for (Label added : targets) {
      matches.add(
          SafeText.oneLine(
              "An instance of "
                  + who
                  + "'s"
                  + (added.secrecy().isEmpty()
                      ? ""
                      : " that is bound by " + names(added.secrecy().stream()))
                  + " gets it"
                  + through
                  + "."));
    }
    if (!targets.isEmpty()) {
      return;
    }
    Tag[] needed =
        named(filter)
            .flatMap(part -> part.label().secrecy().stream())
            .filter(tag -> !in.secrecy().contains(tag))
            .distinct()
            .toArray(Tag[]::new);
    Label highest = viewer.plusSecrecy(needed);
    String refusal = "No instance of " + who + "'s gets it" + through;
    if (needed.length > 0 && History.firstMatches(state, filter, highest)) {
      note(
          refusal
              + ": it would need "
              + names(Stream.of(needed))
              + ". Each tag must be one that "
              + who
              + " holds ADD over or that a part clears, and that instancesFor allows.");
    } else {
      noteMismatch(refusal, filter, highest);
      noteHidden(who, in, highest);
    }
  }

  private void noteMismatch(String refusal, Condition filter, Label viewer) {
    if (Stream.of(parts).noneMatch(part -> part.visibleAt(viewer))) {
      note(refusal + (parts.length == 0 ? ": the event has no parts." : ": no part is visible."));
    } else if (filter.test(state, viewer) == TruthValue.TRUE) {
      note(refusal + ": an earlier state of the event matched, and each is delivered once.");
    } else {
      Junction.failing(filter, state, viewer)
          .limit(MAX_LISTED)
          .forEach(
              term ->
                  note(
                      refusal
                          + ": "
                          + shown(term)
                          + " is "
                          + term.test(state, viewer).name().toLowerCase(Locale.ROOT)
                          + findings(term, viewer)
                          + "."));
    }
  }

  /** What a term found at each of its paths. */
  private String findings(Condition term, Label viewer) {
    Set<String> findings = new LinkedHashSet<>();
    term.forEachPath(path -> findings.add(finding(path, viewer)));
    return findings.isEmpty()
        ? ""
        : findings.stream().limit(MAX_LISTED).collect(Collectors.joining(" and ", ", since ", ""));
  }

  private String finding(PartPath path, Label viewer) {
    List<String> values =
        path.versions(state, viewer).stream().limit(MAX_LISTED).map(Explainer::describe).toList();
    if (!values.isEmpty()) {
      return shown(path) + " is " + String.join(" or ", values);
    } else if (Stream.of(parts).anyMatch(part -> !path.versions(state, part.label()).isEmpty())) {
      return shown(path) + " is hidden";
    }
    return "the event has no "
        + shown(path)
        + ", only "
        + Stream.of(parts)
            .map(part -> shown(part.name()))
            .distinct()
            .limit(MAX_LISTED)
            .collect(Collectors.joining(", "));
  }

  private void noteHidden(String who, Label in, Label viewer) {
    Stream.of(parts)
        .filter(part -> !part.visibleAt(viewer))
        .limit(MAX_REASONS)
        .forEach(
            part -> {
              String hidden = "The part '" + shown(part.name()) + "' is hidden from " + who + ": ";
              List<Tag> secret =
                  part.label().secrecy().stream()
                      .filter(tag -> !viewer.secrecy().contains(tag))
                      .toList();
              List<Tag> unendorsed =
                  viewer.integrity().stream()
                      .filter(tag -> !part.label().integrity().contains(tag))
                      .toList();
              if (!secret.isEmpty()) {
                note(
                    hidden
                        + "it is secret to "
                        + names(secret.stream())
                        + ", which the input label lacks.");
              }
              if (!unendorsed.isEmpty()) {
                note(
                    hidden
                        + "it is not endorsed with "
                        + names(unendorsed.stream())
                        + ", which the "
                        + (in.integrity().containsAll(unendorsed) ? "input label" : "subscription")
                        + " asks for.");
              }
            });
  }

  private Stream<LabelledPart> named(Condition filter) {
    Set<String> names = new HashSet<>();
    filter.forEachPath(path -> Collections.addAll(names, path.whole(), path.head()));
    return Stream.of(parts).filter(part -> names.contains(part.name()));
  }

  /** A collection may be endless to print. */
  private static String describe(Object value) {
    if (value instanceof Tag tag) {
      return "the tag " + names(Stream.of(tag));
    } else if (value instanceof String || value instanceof Character) {
      return "the text '" + shown(value) + "'";
    }
    return value instanceof Freezable || value instanceof Record
        ? "a " + value.getClass().getSimpleName()
        : shown(value);
  }

  private static String names(Stream<Tag> tags) {
    return tags.limit(MAX_LISTED)
        .map(tag -> "'" + shown(TagState.nameOf(tag)) + "'")
        .sorted()
        .collect(Collectors.joining(" and "));
  }

  private static String shown(Object thing) {
    String text = thing.toString();
    return text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text;
  }

  /** All that has been found, with the matches first. */
  public Explanation result() {
    List<String> reasons = Stream.concat(matches.stream(), obstacles.stream()).toList();
    return new Result(
        !matches.isEmpty(),
        reasons.size() <= MAX_REASONS
            ? reasons
            : Stream.concat(
                    reasons.stream().limit(MAX_REASONS), Stream.of("There are more reasons."))
                .toList());
  }
}
