package io.defcon.gateway.internal.policy;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.host.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns one client's policies into labels. This is all that the gateway does to keep an event from
 * a reader: from here on the dispatcher decides.
 *
 * <p>A field has the tag of every matching policy that covers it. An object that is hidden only in
 * part becomes several versions of one part, each with the members of one label, so that a filter
 * still finds every path that its subscriber may see. Thread-safe.
 */
public final class EventLabeller {
  private final Port port;

  /** For each audience that the client may name: its tag, and the client's endorsements. */
  private final Map<String, Label> audiences;

  private final @Nullable String defaultAudience;

  /** The port is at the client's endorsements, without secrecy. */
  public EventLabeller(Port port, Map<String, Label> audiences, @Nullable String defaultAudience) {
    this.port = port;
    this.audiences = audiences;
    this.defaultAudience = defaultAudience;
  }

  /** The same answer whether the audience is another's or nobody's. */
  Label labelOf(String audience) {
    Label label = audiences.get(audience);
    if (label == null) {
      throw new HttpProblem(
          403,
          "A policy names "
              + HttpProblem.quote(audience)
              + ", which is not an audience that you may publish to. /v1/me lists those.");
    }
    return label;
  }

  /** The event, ready to publish. */
  public Event label(Map<String, Object> fields, PolicySet policies, PolicyUsage usage) {
    Event plain = port.createEvent();
    fields.forEach(plain::addPart);
    SpellingCheck spelling = new SpellingCheck(policies, fields);
    spelling.checkConditions(port, plain, fields);
    List<PolicyRule> matching = new ArrayList<>();
    Label whole = null;
    HiddenPaths hidden = new HiddenPaths();
    for (PolicyRule policy : policies.candidates(fields)) {
      if (port.matches(plain, policy.filter)) {
        matching.add(policy);
        Label label = labelOf(policy, policies);
        if (policy.fields.isEmpty()) {
          whole = whole == null ? label : whole.join(label);
        }
        policy.fields.forEach(path -> hidden.add(path, label));
      }
    }
    if (whole == null && defaultAudience == null) {
      throw new HttpProblem(
          403,
          "No policy of yours says who may get the whole event. Install one with PUT /v1/policies/NAME.");
    } else if (whole == null) {
      whole = labelOf(requireNonNull(defaultAudience));
    }
    spelling.checkFields(matching, hidden, whole);
    usage.note(matching, spelling.present);
    Event event = port.createEvent();
    for (Part part : port.parts(plain)) {
      if (hidden.mayTouch(part.name())) {
        hidden
            .split(part.name(), part.data(), whole)
            .forEach((label, value) -> event.addPart(label, part.name(), value));
      } else {
        event.addPart(whole, part.name(), part.data());
      }
    }
    return event;
  }

  private Label labelOf(PolicyRule policy, PolicySet policies) {
    try {
      return labelOf(policy.audience);
    } catch (HttpProblem problem) {
      // The host's policies are checked before the start.
      throw problem.with("policy", requireNonNull(policies.nameOf(policy)));
    }
  }
}
