package io.defcon;

import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.testing.RuntimeTest;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each kind of value has its own way into an event, and each way keeps the same rules. */
class WritingTest extends RuntimeTest {
  enum Kind {
    TEXT("text"),
    LONG(7L),
    DOUBLE(7.5),
    CHARACTER('c');

    final Object value;

    Kind(Object value) {
      this.value = value;
    }

    Event add(Event event, String name) {
      return switch (this) {
        case TEXT -> event.addPart(name, "text");
        case LONG -> event.addPart(name, 7L);
        case DOUBLE -> event.addPart(name, 7.5);
        case CHARACTER -> event.addPart(name, 'c');
      };
    }

    Event add(Event event, Label label, String name) {
      return switch (this) {
        case TEXT -> event.addPart(label, name, "text");
        case LONG -> event.addPart(label, name, 7L);
        case DOUBLE -> event.addPart(label, name, 7.5);
        case CHARACTER -> event.addPart(label, name, 'c');
      };
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPartGetsItsOwnLabelWhateverCameBefore(Kind kind) {
    List<Event> events = watch(Label.secret(red, blue), Filter.any());
    Label first = Label.secret(red);
    deploy(
        unit(
            c -> {
              for (Event event :
                  List.of(
                      c.createEvent().addPart(first, "first", 0),
                      c.createEvent().addPart("first", 0))) {
                assertThat(kind.add(event, first, "same")).isSameAs(event);
                assertThat(kind.add(event, Label.secret(blue), "other")).isSameAs(event);
                assertThat(kind.add(event, "open")).isSameAs(event);
                c.publish(event);
              }
            }));
    assertThat(events)
        .hasSize(2)
        .allSatisfy(
            event -> {
              assertThat(Stream.of("same", "other", "open"))
                  .allSatisfy(name -> assertThat(values(event, name)).containsExactly(kind.value))
                  .extracting(name -> labelOf(event, name))
                  .containsExactly(first, Label.secret(blue), Label.PUBLIC);
            });
  }

  @ParameterizedTest
  @EnumSource
  void aPartKeepsTheOutputLabelThatItWasAddedUnder(Kind kind) {
    List<Event> events = watch(Label.secret(red), Filter.any());
    deploy(
        unit(c -> {
              Event event = kind.add(c.createEvent(), "before");
              c.changeOutLabel(LabelChange.ADD_SECRECY, red);
              kind.add(kind.add(event, "unlabelled"), Label.PUBLIC, "labelled");
              c.changeOutLabel(LabelChange.REMOVE_SECRECY, red);
              c.publish(event);
            })
            .grant(red, Privilege.ADD)
            .grant(red, Privilege.REMOVE));
    assertThat(Stream.of("before", "unlabelled", "labelled"))
        .extracting(name -> labelOf(events.get(0), name))
        .containsExactly(Label.PUBLIC, Label.secret(red), Label.secret(red));
  }

  @ParameterizedTest
  @EnumSource
  void noPartIsAddedPastTheLimitOrAfterPublishing(Kind kind) {
    for (int limit : List.of(3, 32, 40)) {
      restart(Limits.defaults().with(Limit.PARTS_PER_EVENT, limit));
      deploy(
          unit(
              c -> {
                Event full = c.createEvent();
                IntStream.range(0, limit).forEach(i -> kind.add(full, "part" + i));
                assertRefused(kind, full, LimitExceededException.class);
                Event published = kind.add(c.createEvent(), "part");
                c.publish(published);
                assertRefused(kind, published, IllegalStateException.class);
                seen.add(full.partNames().size() + published.partNames().size());
              }));
    }
    assertThat(seen).containsExactly(4, 33, 41);
  }

  private static void assertRefused(Kind kind, Event event, Class<?> refusal) {
    assertThatThrownBy(() -> kind.add(event, "more")).isInstanceOf(refusal);
    assertThatThrownBy(() -> kind.add(event, Label.PUBLIC, "more")).isInstanceOf(refusal);
  }

  @Test
  void aPartCarriesEachPrivilegeOfOneCall() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    Filter.exists("tag"),
                    event -> {
                      Tag tag = event.get("tag", Tag.class);
                      Stream.of(Privilege.values())
                          .filter(privilege -> c.holds(tag, privilege))
                          .forEach(seen::add);
                    })));
    send(
        event ->
            event
                .addPart("tag", red)
                .attachPrivilegeToPart("tag", red, Privilege.ADD, Privilege.REMOVE));
    assertThat(seen).containsExactly(Privilege.ADD, Privilege.REMOVE);
  }
}
