package io.defcon.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.access.Internals;
import io.defcon.internal.flow.Handle;
import io.defcon.testing.RuntimeTest;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IndexTest extends RuntimeTest {
  private final Index index = new Index();

  private Indexed add(Reader reader, String selector) {
    Indexed entry = new Indexed(reader) {};
    index.add(entry, Internals.condition(Filter.parse(selector)));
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
}
