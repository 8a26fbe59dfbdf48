package io.defcon.properties;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.host.Defcon;
import io.defcon.host.Port;
import io.defcon.host.Simulation;
import io.defcon.testing.Mind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.selector.filter.FilterException;
import org.apache.activemq.artemis.selector.filter.Filterable;
import org.apache.activemq.artemis.selector.impl.SelectorParser;

/**
 * Selectors mean what they do in ActiveMQ Artemis. Each name keeps to one type and each number is
 * exact in binary, since this language compares unlike types and rounds in its own way.
 */
class ArtemisAgreementTest {
  private static final List<String> RELATIONS = List.of("=", "<>", "<", "<=", ">", ">=");
  private static final List<String> TEXTS =
      List.of("", "a", "ab", "abc", "b", "a_c", "a%", "it's", "é", "a.c", "[a]", "a\\");
  private static final List<String> PATTERNS =
      List.of(
          "'%'",
          "'a%'",
          "'%c'",
          "'_'",
          "'a_c'",
          "'%b%'",
          "'a.c'",
          "'[a]'",
          "'a\\'",
          "'_%_'",
          "''",
          "'a!_c' ESCAPE '!'",
          "'%!%' ESCAPE '!'");

  private record Message(Map<String, Object> properties) implements Filterable {
    @Override
    public Object getProperty(SimpleString name) {
      return properties.get(name.toString());
    }

    @Override
    public <T> T getBodyAs(Class<T> type) {
      return null;
    }

    @Override
    public Object getLocalConnectionId() {
      return null;
    }
  }

  @Provide
  Arbitrary<Long> seeds() {
    return Arbitraries.randomValue(Random::nextLong);
  }

  @Property(seed = "1", tries = 3_000)
  void aSelectorAndItsNegationMatchTheSameEvents(@ForAll("seeds") long seed)
      throws FilterException {
    Mind mind = new Mind(seed);
    String selector = condition(mind, 3);
    try (Simulation simulation = Defcon.builder().buildSimulation(Instant.EPOCH)) {
      Port port = simulation.openPort("port", Label.PUBLIC);
      List<String> both = List.of(selector, "NOT (" + selector + ")");
      List<String> matched = new ArrayList<>();
      both.forEach(text -> port.subscribe(Filter.parse(text), event -> matched.add(text)));
      for (int i = 0; i < 8; i++) {
        Message message = message(mind);
        Event event = port.createEvent().addPart("present", true);
        message.properties.forEach(event::addPart);
        matched.clear();
        port.publish(event);
        simulation.run();
        for (String text : both) {
          assertThat(matched.contains(text))
              .as("%s on %s", text, message)
              .isEqualTo(SelectorParser.parse(text).matches(message));
        }
        Statistics.collect(
            matched.isEmpty() ? "unknown" : matched.contains(selector) ? "true" : "false");
      }
    }
    Statistics.coverage(
        share ->
            Stream.of("true", "false", "unknown")
                .forEach(truth -> share.check(truth).percentage(percent -> percent > 10)));
  }

  private static Message message(Mind mind) {
    Map<String, Object> properties = new TreeMap<>();
    properties.put("i", mind.below(7) - 3);
    properties.put("l", mind.below(7) - 3L);
    properties.put("d", (mind.below(13) - 6) / 2.0);
    properties.put("s", mind.pick(TEXTS));
    properties.put("t", mind.pick(TEXTS));
    properties.put("b", mind.oneIn(2));
    properties.keySet().removeIf(name -> mind.oneIn(5));
    properties.put("k", mind.below(7) - 3L);
    properties.put("u", mind.pick(TEXTS));
    return new Message(properties);
  }

  private static String condition(Mind mind, int depth) {
    String not = mind.oneIn(3) ? " NOT" : "";
    String text = mind.pick(List.of("s", "t"));
    return switch (mind.below(depth == 0 ? 8 : 14)) {
      case 0, 1 -> comparison(mind);
      case 2 ->
          number(mind, 1)
              + " + 0"
              + not
              + " BETWEEN "
              + number(mind, 0)
              + " AND "
              + number(mind, 0);
      case 3 -> text + (mind.oneIn(2) ? " = " : " <> ") + (mind.oneIn(4) ? "u" : literal(mind));
      case 4 -> text + not + " in (" + literal(mind) + ", " + literal(mind) + ")";
      case 5 -> text + not + " LIKE " + mind.pick(PATTERNS);
      case 6 -> mind.pick(List.of("i", "s", "b", "absent")) + " IS" + not + " NULL";
      case 7 -> mind.pick(List.of("b", "b = TRUE", "b <> false", "TRUE", "FALSE"));
      case 8 -> "NOT (" + condition(mind, depth - 1) + ")";
      case 9 -> "(" + condition(mind, depth - 1) + ")";
      case 10, 11 -> condition(mind, depth - 1) + " AND " + condition(mind, depth - 1);
      default -> condition(mind, depth - 1) + " or " + condition(mind, depth - 1);
    };
  }

  /** The right side of an equality is never missing, for the reason that the next test shows. */
  private static String comparison(Mind mind) {
    String relation = mind.pick(RELATIONS);
    String right = number(mind, 1);
    boolean equality = relation.equals("=") || relation.equals("<>");
    // Artemis orders -0.0 below 0.0, and adding 0 takes the sign off.
    return number(mind, 2)
        + " + 0 "
        + relation
        + " "
        + (equality ? right.replaceAll("[ild]", "k") : right)
        + " + 0";
  }

  /** SQL and JMS call both of these unknown. */
  @Example
  void onlyArtemisDecidesAnEqualityWhoseRightSideIsMissing() throws FilterException {
    try (Simulation simulation = Defcon.builder().buildSimulation(Instant.EPOCH)) {
      Port port = simulation.openPort("port", Label.PUBLIC);
      List<Event> matched = new ArrayList<>();
      for (String selector : List.of("absent = missing", "k <> missing")) {
        assertThat(SelectorParser.parse(selector).matches(new Message(Map.of("k", 1)))).isTrue();
        port.subscribe(Filter.parse(selector), matched::add);
      }
      port.publish(port.createEvent().addPart("k", 1));
      simulation.run();
      assertThat(matched).isEmpty();
    }
  }

  private static String number(Mind mind, int depth) {
    return switch (mind.below(depth == 0 ? 4 : 8)) {
      case 0, 1 -> mind.pick(List.of("i", "l", "d"));
      case 2 -> String.valueOf(mind.below(7) - 3);
      case 3 -> mind.pick(List.of("0.5", "1.", ".25", "2e0", "0x2", "010", "3L", "-1.5"));
      case 4 -> "-(" + number(mind, depth - 1) + ")";
      case 5 -> "(" + number(mind, depth - 1) + ") / 2.0";
      default ->
          number(mind, depth - 1)
              + mind.pick(List.of(" + ", " - ", " * "))
              + number(mind, depth - 1);
    };
  }

  private static String literal(Mind mind) {
    return "'" + mind.pick(TEXTS).replace("'", "''") + "'";
  }
}
