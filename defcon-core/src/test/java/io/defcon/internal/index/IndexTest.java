package io.defcon.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Port;
import io.defcon.internal.filter.TruthValue;
import io.defcon.internal.flow.Draft;
import io.defcon.internal.flow.LabelledSubscriber;
import io.defcon.testing.Principals;
import io.defcon.testing.RuntimeTest;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndexTest extends RuntimeTest {
  private final Entries index = new Entries();

  private Entries.Entry add(IndexedReader reader, String selector) {
    return index.add(reader, Filter.parse(selector));
  }

  private List<LabelledSubscriber> proposed(Consumer<Event> parts) {
    Event event = defcon.openPort("port", Label.PUBLIC).createEvent();
    parts.accept(event);
    return index.proposed(event);
  }

  @Test
  void onlyTheReaderOfASecretIsProposedAmongManyWithOneFilter() {
    List<Tag> tags = Stream.generate(() -> defcon.createTag("trader")).limit(2_000).toList();
    List<Entries.Entry> entries =
        tags.stream()
            .map(tag -> add(Principals.reading(Label.secret(tag, red)), "type = 'signal'"))
            .toList();
    assertThat(proposed(e -> e.addSecretPart("type", "signal", tags.get(77), red)))
        .containsExactly(entries.get(77));
  }

  @Test
  void onlyThoseWithAllTheRightValuesAreProposed() {
    IndexedReader reader = Principals.reading(Label.PUBLIC);
    List<Entries.Entry> entries =
        IntStream.range(0, 2_000)
            .mapToObj(i -> add(reader, "type = 'tick' AND symbol IN ('A" + i + "', 'B" + i + "')"))
            .toList();
    assertThat(proposed(e -> e.addPart("type", "tick").addPart("symbol", "B5")))
        .containsExactly(entries.get(5));
    assertThat(proposed(e -> e.addPart("type", "trade").addPart("symbol", "B5"))).isEmpty();
    index.remove(entries.get(5));
    assertThat(proposed(e -> e.addPart("type", "tick").addPart("symbol", "B5"))).isEmpty();
  }

  @Test
  void onlyThoseWhoseRangeIsNearAreProposed() {
    IndexedReader reader = Principals.reading(Label.PUBLIC);
    List<Entries.Entry> entries =
        IntStream.range(0, 2_000)
            .mapToObj(
                i ->
                    add(
                        reader,
                        i % 2 == 0
                            ? "p >= " + 10 * i + " AND p < " + (10 * i + 10)
                            : "p BETWEEN " + 10 * i + " AND " + (10 * i + 9)))
            .toList();
    List<Entries.Entry> above =
        IntStream.range(0, 2_000).mapToObj(i -> add(reader, "q > " + i)).toList();
    assertThat(proposed(e -> e.addPart("p", 775))).contains(entries.get(77)).hasSizeLessThan(5);
    assertThat(proposed(e -> e.addPart("q", 1.5)))
        .containsAll(above.subList(0, 2))
        .hasSizeLessThan(600);
    assertThat(proposed(e -> e.addPart("q", -1))).isEmpty();
  }

  /** Several versions, crossed bounds, and numbers of every size and type. */
  @Test
  void aRangeGetsJustTheEventsThatItMatches() {
    Random random = new Random(1);
    List<Number> numbers =
        List.of(
            0,
            -0.0,
            1,
            2L,
            13.8,
            13.8f,
            new BigDecimal("13.80"),
            16,
            -16,
            17,
            -3.5,
            1e-300,
            1e-30,
            1e300,
            -Double.MAX_VALUE,
            Double.MAX_VALUE,
            (1L << 53) + 1,
            1L << 53,
            new BigDecimal("1e400"),
            Double.NEGATIVE_INFINITY,
            Double.NaN);
    Supplier<Number> number = () -> numbers.get(random.nextInt(numbers.size()));
    List<BiFunction<String, Number, Filter>> relations =
        List.of(Filter::gt, Filter::ge, Filter::lt, Filter::le, Filter::eq);
    Supplier<Filter> term =
        () ->
            relations
                .get(random.nextInt(relations.size()))
                .apply(random.nextInt(4) == 0 ? "q" : "p", number.get());
    IndexedReader reader = Principals.reading(Label.PUBLIC);
    List<Entries.Entry> entries = new ArrayList<>();
    int matches = 0;
    for (int i = 0; i < 3_000; i++) {
      Filter filter = term.get();
      for (int more = random.nextInt(4); more > 0; more--) {
        filter = random.nextInt(5) == 0 ? filter.or(term.get()) : filter.and(term.get());
      }
      entries.add(index.add(reader, filter));
      if (entries.size() > 200) {
        index.remove(entries.remove(random.nextInt(entries.size())));
      }
      Draft event =
          (Draft)
              defcon
                  .openPort("port", Label.PUBLIC)
                  .createEvent()
                  .addPart("q", (Object) number.get());
      IntStream.rangeClosed(0, random.nextInt(3))
          .forEach(version -> event.addPart("p", (Object) number.get()));

      List<Entries.Entry> matching =
          entries.stream()
              .filter(entry -> entry.original.test(event, Label.PUBLIC) == TruthValue.TRUE)
              .toList();
      assertThat(index.receivers(event)).isEqualTo(matching);
      matches += matching.size();
    }
    assertThat(matches).isGreaterThan(10_000);
  }

  @Test
  void rangesThatOverlapAreEachHeldToTheirOwnBounds() {
    IndexedReader reader = Principals.unlabelled();
    List<Entries.Entry> entries =
        IntStream.range(0, 1_000)
            .mapToObj(i -> add(reader, "p > " + i + " AND q <= " + (1_000 - i)))
            .toList();
    Port port = defcon.openPort("port", Label.PUBLIC);

    assertThat(index.receivers(port.createEvent().addPart("p", 3).addPart("q", 0.5)))
        .isEqualTo(entries.subList(0, 3));
    assertThat(index.receivers(port.createEvent().addPart("p", 700.5).addPart("q", 400)))
        .isEqualTo(entries.subList(0, 601));
    assertThat(index.receivers(port.createEvent().addPart("p", 700.5).addPart("q", "400")))
        .isEmpty();
    assertThat(index.receivers(port.createEvent().addPart("p", 700.5))).isEmpty();
  }
}
