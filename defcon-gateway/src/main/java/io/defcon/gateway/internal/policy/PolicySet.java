package io.defcon.gateway.internal.policy;

import io.defcon.formats.files.Sha256;
import io.defcon.gateway.internal.common.HttpProblem;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.GatewayJson;
import io.defcon.gateway.internal.json.RequestObject;
import io.defcon.gateway.internal.json.RequestedFilter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All the policies of one client at one moment. Immutable. */
public final class PolicySet {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");

  /** Those that the client installed, by name. */
  public final SortedMap<String, Installed> installed;

  /** The same on every gateway where the client has installed the same. */
  public final String etag;

  /** The installed ones as JSON. */
  final int bytes;

  /** The host's, and then the installed ones. */
  final List<PolicyRule> all;

  /** Every path that one of them tests or hides. */
  final PathIndex paths;

  private final Map<PolicyRule, String> names = new HashMap<>();
  private final Map<String, List<PolicyRule>> byKey = new HashMap<>();
  private final List<PolicyRule> fixed;
  private final List<PolicyRule> unpinned;
  private final Map<String, Map<Object, List<PolicyRule>>> pinned = new HashMap<>();

  /** A policy, with the JSON that it came from. */
  public record Installed(PolicyRule policy, RequestedFilter requested, Map<?, ?> source) {
    /** One that a client sends. */
    public static Installed of(Object written, LimitValues limits) {
      Installed installed = stored(written, limits);
      try {
        installed.policy.fields.forEach(PolicyMistakes::checkPath);
        if (installed.source.get("selector") instanceof String selector) {
          PolicyMistakes.checkSelector(selector);
        } else if (installed.source.get("constraints") instanceof List<?> constraints) {
          constraints.forEach(one -> PolicyMistakes.checkConstraint((Map<?, ?>) one));
        }
      } catch (IllegalArgumentException e) {
        throw HttpProblem.of(e);
      }
      return installed;
    }

    /** One that was accepted once, and must open whatever a later release takes for a mistake. */
    public static Installed stored(Object written, LimitValues limits) {
      RequestObject object =
          new RequestObject(
              written instanceof List<?> list ? withGroup(list) : written,
              "a policy",
              "audience",
              "constraints",
              "selector",
              "fields");
      RequestedFilter requested = RequestedFilter.of(object, limits);
      PolicyRule policy = new PolicyRule(object.text("audience"), requested.filter());
      try {
        return new Installed(
            object.has("fields") ? policy.withFields(object.texts("fields")) : policy,
            requested,
            object.all);
      } catch (IllegalArgumentException e) {
        throw HttpProblem.of(e);
      }
    }

    /** The short form is a list of constraints, one of which names the audience as its group. */
    private static Map<String, Object> withGroup(List<?> list) {
      List<Object> constraints = new ArrayList<>();
      List<String> audiences = new ArrayList<>();
      for (Object item : list) {
        RequestObject constraint = new RequestObject(item, "a constraint", "key", "op", "val");
        if (constraint.text("key").equals("group")) {
          audiences.add(constraint.text("op").equals("eq") ? constraint.text("val") : "");
        } else {
          constraints.add(item);
        }
      }
      if (audiences.size() != 1 || audiences.contains("")) {
        throw new HttpProblem(
            400,
            "A policy names one audience. Give the list one {\"key\": \"group\", \"op\": \"eq\", \"val\": AUDIENCE}.");
      }
      String audience = audiences.get(0);
      return GatewayJson.object(
          "audience",
          audience.equals("*") ? PolicyRule.PUBLIC : audience,
          "constraints",
          constraints);
    }
  }

  public PolicySet(List<PolicyRule> fixed, SortedMap<String, Installed> installed) {
    this.fixed = fixed;
    this.installed = installed;
    this.unpinned = new ArrayList<>(fixed);
    for (Installed one : installed.values()) {
      Map.Entry<String, Object> pin = one.requested.pin();
      if (pin == null) {
        unpinned.add(one.policy);
      } else {
        pinned
            .computeIfAbsent(pin.getKey(), key -> new HashMap<>())
            .computeIfAbsent(pin.getValue(), value -> new ArrayList<>(1))
            .add(one.policy);
      }
    }
    installed.forEach((name, one) -> names.put(one.policy, name));
    this.all =
        Stream.concat(fixed.stream(), installed.values().stream().map(Installed::policy)).toList();
    Set<String> named = new HashSet<>();
    for (PolicyRule policy : all) {
      policy.keys.forEach(key -> byKey.computeIfAbsent(key, any -> new ArrayList<>(1)).add(policy));
      named.addAll(policy.keys);
      named.addAll(policy.fields);
    }
    this.paths = new PathIndex(named);
    byte[] json = GatewayJson.write(sources());
    this.bytes = json.length;
    this.etag = '"' + Sha256.of(json).substring(0, 32) + '"';
  }

  /** Reads an object of policies by name. */
  public static SortedMap<String, Installed> parse(
      Map<?, ?> written, Function<Object, Installed> reader) {
    SortedMap<String, Installed> policies = new TreeMap<>();
    written.forEach(
        (key, policy) -> {
          String name = checkedName(key.toString());
          try {
            policies.put(name, reader.apply(policy));
          } catch (HttpProblem problem) {
            throw problem.with("policy", name);
          }
        });
    return policies;
  }

  public static String checkedName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new HttpProblem(
          400,
          HttpProblem.quote(name)
              + " cannot name a policy. Use up to 128 ASCII letters, digits, dots, hyphens and underscores, beginning with a letter or digit.");
    }
    return name;
  }

  public PolicySet with(SortedMap<String, Installed> others) {
    return new PolicySet(fixed, others);
  }

  /** Null for one of the host's. */
  @Nullable String nameOf(PolicyRule policy) {
    return names.get(policy);
  }

  /** Those whose filter reads this path. */
  List<PolicyRule> testing(String path) {
    return byKey.getOrDefault(path, List.of());
  }

  public Map<String, Object> sources() {
    Map<String, Object> sources = new LinkedHashMap<>();
    installed.forEach((name, policy) -> sources.put(name, new TreeMap<>(policy.source)));
    return sources;
  }

  /** Every policy that could match an event, and few others. A miss would leak. */
  List<PolicyRule> candidates(Map<String, Object> event) {
    List<PolicyRule> found = new ArrayList<>(unpinned);
    pinned.forEach(
        (key, byValue) -> {
          Object value = event.get(key);
          if (value != null) {
            found.addAll(byValue.getOrDefault(RequestedFilter.comparable(value), List.of()));
          }
        });
    return found;
  }
}
