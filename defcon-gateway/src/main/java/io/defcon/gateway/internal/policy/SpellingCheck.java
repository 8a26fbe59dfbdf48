package io.defcon.gateway.internal.policy;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LimitExceededException;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.policy.PathIndex.Sighting;
import io.defcon.host.Port;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Refuses one event if a policy would treat it otherwise but for the spelling of a key. The gateway
 * cannot tell which of the two is misspelt, and to go on could show what the policy is to hide.
 */
final class SpellingCheck {
  private final PolicySet policies;
  private final List<Sighting> sightings;

  /** The named paths that the event has. */
  final Set<String> present = new HashSet<>();

  SpellingCheck(PolicySet policies, Map<String, Object> fields) {
    this.policies = policies;
    this.sightings = policies.paths.find(fields);
    for (Sighting sighting : sightings) {
      if (sighting.isExact()) {
        present.add(sighting.named());
      }
    }
  }

  /** Judges again each policy that tests a key which the event lacks, but nearly has. */
  void checkConditions(Port port, Event plain, Map<String, Object> fields) {
    Map<String, Boolean> found = new HashMap<>();
    Function<String, Boolean> finds = path -> port.matches(plain, Filter.exists(path));
    List<Sighting> near =
        sightings.stream()
            .filter(one -> !(one.isExact() && one.isPlain()))
            .filter(one -> !policies.testing(one.named()).isEmpty())
            .filter(one -> !found.computeIfAbsent(one.named(), finds))
            .toList();
    if (near.isEmpty()) {
      return;
    }
    Event respelt = port.createEvent();
    fields.forEach(respelt::addPart);
    near.forEach(one -> respell(respelt, one));
    Set<PolicyRule> judged = new HashSet<>();
    for (Sighting one : near) {
      for (PolicyRule policy : policies.testing(one.named())) {
        // One that tests both spellings knows of the difference.
        if ((one.isExact() || !policy.keys.contains(one.actual()))
            && judged.add(policy)
            && port.matches(plain, policy.filter) != port.matches(respelt, policy.filter)) {
          throw one.isExact()
              ? refusal(
                  policy,
                  "A policy tests "
                      + HttpProblem.quote(one.named())
                      + ", and cannot find it behind a key that has dots. Nest that key's steps.")
              : refusal(
                  policy,
                  describe(one, "tests")
                      + " Spell the two alike, or have the policy test both spellings.");
        }
      }
    }
  }

  /** What cannot be judged is refused, with the cause: the event itself is within the limits. */
  private void respell(Event respelt, Sighting one) {
    try {
      respelt.addPart(one.named(), one.value());
    } catch (LimitExceededException e) {
      throw refusal(
          policies.testing(one.named()).get(0),
          describe(one, "tests")
              + " There are too many such fields to judge. Spell the two alike.");
    }
  }

  /** Takes the policies that match, the paths that they hide, and the label of the rest. */
  void checkFields(List<PolicyRule> matching, HiddenPaths hidden, Label whole) {
    for (Sighting one : sightings) {
      Label wanted = hidden.labelFor(one.named());
      if (wanted == null || one.isExact()) {
        continue;
      }
      if (wanted.canFlowTo(hidden.labelAt(one.outermost(), one.isInArray(), whole))) {
        if (one.isInArray()) {
          present.add(one.named()); // The path has hidden the array.
        }
      } else if (!isAnotherField(one, hidden, whole)) {
        throw refusal(
            matching.stream()
                .filter(policy -> policy.fields.contains(one.named()))
                .findFirst()
                .orElseThrow(),
            describe(one, "hides")
                + " Spell the two alike. If it is another field and may be shown, name it in the 'fields' of a policy for the event's own audience.");
      }
    }
  }

  /**
   * A policy that hides a field could be the one that is spelt right, so that alone says nothing.
   */
  private boolean isAnotherField(Sighting one, HiddenPaths hidden, Label whole) {
    Label own = hidden.labelFor(one.actual());
    return own != null && (own.canFlowTo(whole) || present.contains(one.named()));
  }

  private static String describe(Sighting one, String verb) {
    return "The event has "
        + HttpProblem.quote(one.actual())
        + ", and a policy "
        + verb
        + " "
        + HttpProblem.quote(one.named())
        + ", so that policy would miss it.";
  }

  private HttpProblem refusal(PolicyRule policy, String detail) {
    String name = policies.nameOf(policy);
    return name == null
        ? new HttpProblem(400, detail + " The policy is one that the gateway's operator has set.")
        : new HttpProblem(400, detail).with("policy", name);
  }
}
