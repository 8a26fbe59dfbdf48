package io.defcon.internal.filter;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.internal.flow.Draft;
import io.defcon.internal.index.Entries;
import io.defcon.testing.Principals;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A selector is refused, or means the same once printed, and gets an event just when it matches.
 */
public final class SelectorFuzzer {
  private static final List<Draft> EVENTS =
      Stream.<Map<String, Object>>of(
              Map.of("a", 1, "b", 2.5, "s", "text", "t", true, "m", Map.of("k", 1)),
              Map.of("a", Long.MIN_VALUE, "b", Double.NaN, "s", "a".repeat(300), "t", false),
              Map.of("a", new BigDecimal("1e400"), "b", 0, "s", 'c'))
          .map(SelectorFuzzer::parts)
          .toList();

  private SelectorFuzzer() {}

  private static Draft parts(Map<String, Object> values) {
    Draft draft = new Draft(Principals.unlabelled());
    new TreeMap<>(values).forEach(draft::addPart);
    return draft;
  }

  public static void fuzzerTestOneInput(byte[] input) {
    Condition condition = parse(new String(input, StandardCharsets.UTF_8), "Bad selector at ");
    if (condition == null) {
      return;
    }
    Condition printed = parse(condition.toString(), " at most ");
    Entries index = new Entries();
    Entries.Entry entry = index.add(Principals.unlabelled(), API.newFilter(condition));
    for (Draft parts : EVENTS) {
      TruthValue truth = condition.test(parts, Label.PUBLIC);
      assertThat(printed == null ? truth : printed.test(parts, Label.PUBLIC))
          .as("%s", condition)
          .isEqualTo(truth);
      assertThat(index.receivers(parts))
          .as("%s", condition)
          .hasSize(truth == TruthValue.TRUE ? 1 : 0);
    }
    index.remove(entry);
  }

  /** Null if it is past a cap, or is refused for the given reason. */
  private static Condition parse(String selector, String reason) {
    try {
      return API.condition(Filter.parse(selector));
    } catch (IllegalArgumentException e) {
      assertThat(e.getMessage()).containsAnyOf(reason, " at most ");
      return null;
    }
  }
}
