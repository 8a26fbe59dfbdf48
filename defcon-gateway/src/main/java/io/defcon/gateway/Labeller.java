package io.defcon.gateway;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.host.Port;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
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
final class Labeller {
  private final Port port;

  /** For each audience that the client may name: its tag, and the client's endorsements. */
  private final Map<String, Label> audiences;

  private final @Nullable String defaultAudience;

  /** The port is at the client's endorsements, without secrecy. */
  Labeller(Port port, Map<String, Label> audiences, @Nullable String defaultAudience) {
    this.port = port;
    this.audiences = audiences;
    this.defaultAudience = defaultAudience;
  }

  /** The same answer whether the audience is another's or nobody's. */
  Label labelOf(String audience) {
    Label label = audiences.get(audience);
    if (label == null) {
      throw new Problem(
          403,
          "A policy names "
              + Problem.quote(audience)
              + ", which is not an audience that you may publish to. /v1/me lists those.");
    }
    return label;
  }

  /** The event, ready to publish. */
  Event label(Map<String, Object> fields, PolicySet policies) {
    Event plain = port.createEvent();
    fields.forEach(plain::addPart);
    Label whole = null;
    Map<String, Label> hidden = new HashMap<>();
    for (Policy policy : policies.candidates(fields)) {
      if (port.matches(plain, policy.filter)) {
        Label label = labelOf(policy.audience);
        if (policy.fields.isEmpty()) {
          whole = whole == null ? label : whole.join(label);
        }
        policy.fields.forEach(path -> hidden.merge(path, label, Label::join));
      }
    }
    if (whole == null && defaultAudience == null) {
      throw new Problem(
          403,
          "No policy of yours says who may get the whole event. Install one with PUT /v1/policies/NAME.");
    } else if (whole == null) {
      whole = labelOf(requireNonNull(defaultAudience));
    }
    Event event = port.createEvent();
    Paths paths = new Paths(hidden);
    for (Part part : port.parts(plain)) {
      if (hidden.isEmpty()) {
        event.addPart(whole, part.name(), part.data());
      } else {
        paths
            .split(part.name(), part.data(), whole)
            .forEach((label, value) -> event.addPart(label, part.name(), value));
      }
    }
    return event;
  }

  /**
   * The hidden paths of one event. A key that has dots itself counts as the path that it spells.
   */
  private static final class Paths {
    private final Map<String, Label> hidden;

    /** For each path that has hidden ones below it, the join of their labels. */
    private final Map<String, Label> above = new HashMap<>();

    Paths(Map<String, Label> hidden) {
      this.hidden = hidden;
      hidden.forEach(
          (path, label) -> {
            for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
              above.merge(path.substring(0, dot), label, Label::join);
            }
          });
    }

    /** The pieces of a value by their labels, the least first. */
    Map<Label, Object> split(String path, Object value, Label outer) {
      Label own = outer.join(hidden.getOrDefault(path, outer));
      for (int dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
        own = own.join(hidden.getOrDefault(path.substring(0, dot), own));
      }
      Label below = above.get(path);
      if (below != null && value instanceof List) {
        // A gap in an array would show that something was there.
        return Map.of(own.join(below), value);
      }
      if (below == null || !(value instanceof Map<?, ?> object)) {
        return Map.of(own, value);
      }
      Map<Label, Map<Object, Object>> pieces = new LinkedHashMap<>();
      pieces.put(own, new LinkedHashMap<>());
      for (Map.Entry<?, ?> member : object.entrySet()) {
        split(path + '.' + member.getKey(), member.getValue(), own)
            .forEach(
                (label, piece) ->
                    pieces
                        .computeIfAbsent(label, any -> new LinkedHashMap<>())
                        .put(member.getKey(), piece));
      }
      return Collections.unmodifiableMap(pieces);
    }
  }
}
