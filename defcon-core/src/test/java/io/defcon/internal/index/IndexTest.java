package io.defcon.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.access.Internals;
import io.defcon.internal.flow.Handle;
import io.defcon.internal.flow.LabelledPart;
import io.defcon.internal.selector.Truth;
import io.defcon.testing.RuntimeTest;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndexTest extends RuntimeTest {
  private final Index index = new Index();

  private Indexed add(Reader reader, String selector) {
    Indexed entry = new Indexed(reader, Internals.condition(Filter.parse(selector))) {};
    index.add(entry);
    return entry;
  }

  private List<Indexed> proposed(Consumer<Event> parts) {
    Handle event = (Handle) defcon.openPort("port", Label.PUBLIC).createEvent();
    parts.accept(event);
    Candidates found = index.search(event.partsToPublish());
    return IntStream.range(0, found.length())
        .mapToObj(found::get)
        .filter(Objects::nonNull)
        .toList();
  }

  @Test
  void onlyTheReaderOfASecretIsProposedAmongManyWithOneFilter() {
    List<Tag> tags = Stream.generate(() -> defcon.createTag("trader")).limit(2_000).toList();
    List<Indexed> entries =
        tags.stream()
            .map(tag -> add(new Reader(Label.secret(tag, red)), "type = 'signal'"))
            .toList();
    assertThat(proposed(e -> e.addSecretPart("type", "signal", tags.get(77), red)))
        .containsExactly(entries.get(77));
  }

  @Test
  void onlyThoseWithAllTheRightValuesAreProposed() {
    Reader reader = new Reader(Label.PUBLIC);
    List<Indexed> entries =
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
    Reader reader = new Reader(Label.PUBLIC);
    List<Indexed> entries =
        IntStream.range(0, 2_000)
            .mapToObj(
                i ->
                    add(
                        reader,
                        i % 2 == 0
                            ? "p >= " + 10 * i + " AND p < " + (10 * i + 10)
                            : "p BETWEEN " + 10 * i + " AND " + (10 * i + 9)))
            .toList();
    List<Indexed> above = IntStream.range(0, 2_000).mapToObj(i -> add(reader, "q > " + i)).toList();
    assertThat(proposed(e -> e.addPart("p", 775))).contains(entries.get(77)).hasSizeLessThan(5);
    assertThat(proposed(e -> e.addPart("q", 1.5))).isEqualTo(above.subList(0, 2));
  }

  /** Several versions, crossed bounds, and numbers of every size and type. */
  @Test
  void noRangeThatMatchesIsEverLeftOut() {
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
    Reader reader = new Reader(Label.PUBLIC);
    List<Indexed> entries = new ArrayList<>();
    int matches = 0;
    for (int i = 0; i < 3_000; i++) {
      Filter filter = term.get();
      for (int more = random.nextInt(4); more > 0; more--) {
        filter = random.nextInt(5) == 0 ? filter.or(term.get()) : filter.and(term.get());
      }
      entries.add(new Indexed(reader, Internals.condition(filter)) {});
      index.add(entries.get(entries.size() - 1));
      if (entries.size() > 200) {
        index.remove(entries.remove(random.nextInt(entries.size())));
      }
      Handle event =
          (Handle)
              defcon
                  .openPort("port", Label.PUBLIC)
                  .createEvent()
                  .addPart("q", (Object) number.get());
      IntStream.rangeClosed(0, random.nextInt(3))
          .forEach(version -> event.addPart("p", (Object) number.get()));
      LabelledPart[] parts = event.partsToPublish();
      Candidates found = index.search(parts);
      List<Indexed> matching =
          entries.stream()
              .filter(entry -> entry.condition.test(parts, Label.PUBLIC) == Truth.TRUE)
              .toList();
      assertThat(
              IntStream.range(0, found.length())
                  .mapToObj(found::get)
                  .filter(Objects::nonNull)
                  .filter(matching::contains)
                  .distinct()
                  .toList())
          .isEqualTo(matching);
      matches += matching.size();
    }
    assertThat(matches).isGreaterThan(10_000);
  }

  @Test
  void anIndexIsScoutedOnlyWhileItIsLarge() {
    Reader reader = new Reader(Label.PUBLIC);
    Scout scout = new Scout(index);
    IntStream.range(0, 20_000).forEach(i -> add(reader, "p = 'same'"));
    assertThat(scout.isNeeded()).isFalse();
    List<Indexed> entries =
        IntStream.range(0, 20_000).mapToObj(i -> add(reader, "p = " + i)).toList();
    assertThat(scout.isNeeded()).isTrue();
    entries.forEach(index::remove);
    assertThat(scout.isNeeded()).isFalse();
  }
}
