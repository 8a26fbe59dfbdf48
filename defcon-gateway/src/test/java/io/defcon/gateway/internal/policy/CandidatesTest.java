package io.defcon.gateway.internal.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.gateway.internal.common.LimitValues;
import io.defcon.gateway.internal.json.BodyParser;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** {@link PolicySet#candidates} against the plain answer, which asks every policy's filter. */
class CandidatesTest {
  private static final LimitValues LIMITS = new LimitValues(Map.of());
  private static final List<String> KEYS = List.of("a", "A", "b", "a.b", "a.0", "0", "a b");

  /** Many are equal to a filter, though not to Java, and the other way round. */
  private static final List<String> VALUES =
      List.of(
          ("0 -0 0.0 -0.00 0e5 7 7.0 70e-1 0.7E1 700 7e2 -7 0.1 0.10 0.1000000000000000055 "
                  + "9007199254740992 9007199254740993 9007199254740993.0 9223372036854775807 "
                  + "9223372036854775808 9.223372036854775808e18 -9223372036854775808 1e20 "
                  + "100000000000000000000 1e400 10e399 1e-400 true false 1 "
                  + "`7` `7.0` `true` `x` `X` `\\u0078` `\\u00e9` `e\\u0301` ``")
              .split(" "));

  private final Random random = new Random(1);

  private <T> T any(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }

  private String upTo(int most, Supplier<String> item) {
    return Stream.generate(item).limit(random.nextInt(most + 1)).collect(Collectors.joining(","));
  }

  private String constraint() {
    String test =
        switch (random.nextInt(8)) {
          case 0 -> "`ne`, `val`: " + any(VALUES);
          case 1 -> "`in`, `val`: [" + any(VALUES) + ", " + any(VALUES) + "]";
          case 2 -> "`exists`, `val`: " + random.nextBoolean();
          case 3 -> "`" + any(List.of("lt", "le", "gt", "ge")) + "`, `val`: 7";
          default -> "`eq`, `val`: " + any(VALUES);
        };
    return "{`key`: `" + any(KEYS) + "`, `op`: " + test + "}";
  }

  private String policy() {
    return switch (random.nextInt(10)) {
      case 0 -> "{`audience`: `x`, `selector`: `a = 7 OR b IS NULL`}";
      case 1 -> "[" + constraint() + ", {`key`: `group`, `op`: `eq`, `val`: `x`}]";
      default -> "{`audience`: `x`, `constraints`: [" + upTo(3, this::constraint) + "]}";
    };
  }

  private String event() {
    List<String> keys = new ArrayList<>(KEYS);
    Collections.shuffle(keys, random);
    return keys.stream()
        .limit(random.nextInt(KEYS.size() + 1))
        .map(
            key ->
                ", `"
                    + key
                    + "`: "
                    + any(List.of("%s", "%s", "%s", "%s", "[%s]", "{`b`: %s}", "null"))
                        .formatted(any(VALUES)))
        .collect(Collectors.joining("", "{`n`: 1", "}"));
  }

  private static ByteBuffer json(String text) {
    return UTF_8.encode(text.replace('`', '"'));
  }

  @Test
  void everyPolicyThatMatchesIsACandidateOnce() {
    int pinnedMatches = 0;
    long passedOver = 0;
    try (Defcon defcon = Defcon.builder().build()) {
      Port port = defcon.openPort("in", Label.PUBLIC);
      PolicySet policies =
          new PolicySet(List.of(new PolicyRule("x", Filter.eq("a", 7.0))), new TreeMap<>());
      for (int round = 0; round < 40; round++) {
        SortedMap<String, PolicySet.Installed> installed = new TreeMap<>(policies.installed);
        for (int change = 0; change < 100; change++) {
          installed.put(
              "p" + random.nextInt(200),
              PolicySet.Installed.stored(BodyParser.request(json(policy()), LIMITS), LIMITS));
        }
        policies = policies.with(installed);
        for (int events = 0; events < 100; events++) {
          String text = event();
          Map<String, Object> fields = BodyParser.events(json(text), false, LIMITS).get(0);
          Event event = port.createEvent();
          fields.forEach(event::addPart);
          List<PolicyRule> candidates = policies.candidates(fields);

          assertThat(candidates.stream().filter(one -> port.matches(event, one.filter)).toList())
              .as(text)
              .containsExactlyInAnyOrderElementsOf(
                  policies.all.stream().filter(one -> port.matches(event, one.filter)).toList());
          passedOver += policies.all.size() - candidates.size();
          pinnedMatches +=
              installed.values().stream()
                  .filter(one -> one.requested().pin() != null)
                  .filter(one -> port.matches(event, one.policy().filter))
                  .count();
        }
      }
    }

    assertThat(pinnedMatches).as("matches that only the index could find").isGreaterThan(1_000);
    assertThat(passedOver).isGreaterThan(100_000);
  }
}
