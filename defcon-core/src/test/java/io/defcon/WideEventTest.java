package io.defcon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.host.Port;
import io.defcon.testing.RuntimeTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Events with many parts or nested values, as a bridge to another system handles them. */
class WideEventTest extends RuntimeTest {
  /** The first two have one hash code. */
  private static final List<String> NAMES =
      List.of("Aa", "BB", "a", "b", "c", "d", "e", "f", "g", "h", "m", "m.k", "q", "q.k");

  private final Random random = new Random(1);

  private String term(int depth) {
    String name = NAMES.get(random.nextInt(NAMES.size()));
    return switch (random.nextInt(depth == 0 ? 6 : 8)) {
      case 0 -> name + " = " + random.nextInt(3);
      case 1 -> name + " >= " + random.nextInt(3);
      case 2 -> name + " IS NULL";
      case 3 -> name + " IN (0, 2)";
      case 4 -> name + " + a < 3";
      case 5 -> "NOT " + name + " = 1";
      default -> junction(depth - 1, 2);
    };
  }

  private String junction(int depth, int members) {
    return Stream.generate(() -> depth == 2 ? junction(1, 3) : term(depth))
        .limit(members)
        .collect(
            Collectors.joining(
                random.nextBoolean() ? " AND " : " OR ",
                random.nextBoolean() ? "(" : "NOT (",
                ")"));
  }

  /** The dispatcher sorts a wide event's parts by name, and {@link Port#matches} does not. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void longFiltersGetWhatTryingEveryPartGives(boolean oneLabel) {
    Port reader = defcon.openPort("reader", Label.secret(red));
    List<Event> all = new ArrayList<>();
    reader.subscribe(Filter.any(), all::add);
    List<Filter> filters = Stream.generate(() -> Filter.parse(junction(2, 3))).limit(100).toList();
    List<List<Event>> got = filters.stream().map(each -> watch(Label.secret(red), each)).toList();
    List<Label> labels = List.of(Label.PUBLIC, Label.secret(red), Label.secret(blue));

    for (int i = 0; i < 100; i++) {
      boolean allHidden = i % 10 == 0;
      send(
          allHidden ? Label.secret(blue) : Label.PUBLIC,
          event -> {
            for (int part = 0; part < 20; part++) {
              int value = random.nextInt(3);
              String name = NAMES.get(random.nextInt(NAMES.size()));
              Object data = random.nextInt(4) == 0 ? Map.of("k", value) : value;
              if (oneLabel) {
                event.addPart(name, data);
              } else {
                event.addPart(labels.get(random.nextInt(3)), name, data);
              }
            }
          });
    }

    for (int i = 0; i < filters.size(); i++) {
      Filter filter = filters.get(i);
      assertThat(got.get(i).stream().map(Event::toString))
          .as("%s", filter)
          .containsExactlyElementsOf(
              all.stream()
                  .filter(each -> reader.matches(each, filter))
                  .map(Event::toString)
                  .toList());
    }
    assertThat(got.stream().mapToInt(List::size).sum()).isBetween(2_000, 7_000);
  }

  @Test
  void aLongFilterDoesNotMatchAnEventThatIsAllHidden() {
    Filter absent = Filter.parse("x IS NULL" + " AND y IS NULL".repeat(10));
    List<Event> got = watch(Label.PUBLIC, absent);
    List<Event> cleared = watch(Label.secret(red), absent);

    send(
        event -> {
          for (int part = 0; part < 20; part++) {
            event.addSecretPart("n" + part, part, part == 0 ? red : blue);
          }
        });

    assertThat(got).isEmpty();
    assertThat(cleared).hasSize(1);
  }

  @Test
  void aPortListsAndMatchesOnlyWhatItSeesOfItsOwnEvents() {
    Port port = defcon.openPort("bridge", Label.secret(red));
    List<Event> got = new ArrayList<>();
    port.subscribe(Filter.any(), got::add);

    send(e -> e.addPart("n", 1).addSecretPart("n", 2L, red).addSecretPart("hidden", 3L, blue));

    assertThat(port.parts(got.get(0))).map(Object::toString).containsExactly("n=1", "n=2");
    assertThat(port.matches(got.get(0), Filter.parse("n = 2 AND hidden IS NULL"))).isTrue();
    assertThat(port.matches(got.get(0), Filter.parse("hidden = 3"))).isFalse();
    assertThat(port.matches(port.createEvent().addPart("n", 5), Filter.eq("n", 5))).isTrue();
    assertThat(port.matches(port.createEvent(), Filter.any())).isFalse();
    Port other = defcon.openPort("other", Label.secret(blue));
    assertThatThrownBy(() -> other.parts(got.get(0))).hasMessageContaining("someone else");
    assertThatThrownBy(() -> other.matches(got.get(0), Filter.any()))
        .hasMessageContaining("someone else");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "stops.0.city = 'Ulm' | 1",
        "stops.1.city = 'Ulm' | 0",
        "stops.1.at.1 > 7 | 1",
        "stops.2 IS NULL | 1",
        "stops.00 IS NULL | 1",
        "stops.99999999999 IS NULL | 1",
        "stops.city IS NULL | 1"
      })
  void aPathReachesIntoAListByPosition(String selector, int matches) {
    List<Event> got = watch(Label.PUBLIC, Filter.parse(selector));

    send(e -> e.addPart("stops", List.of(Map.of("city", "Ulm"), Map.of("at", List.of(7, 8)))));

    assertThat(got).hasSize(matches);
  }

  @Test
  void aPatternOfManyWordsFindsEachLetterInItsPlace() {
    String text = "ab".repeat(40) + "é" + "c".repeat(70) + "a";
    List<Event> got = watch(Label.PUBLIC, Filter.parse("s LIKE '%" + text + "_'"));

    for (String sent : List.of("zz" + text + "!", text, text.replace('é', 'a') + "!")) {
      send(event -> event.addPart("s", sent));
    }

    assertThat(got).map(event -> event.getString("s")).containsExactly("zz" + text + "!");
  }
}
