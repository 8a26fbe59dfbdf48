package io.defcon.internal.flow;

import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Event;
import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.testing.Principals;
import io.defcon.testing.RuntimeTest;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A part is found again wherever an event has put it: in any of its fields, or beyond them. */
class EventPartsTest extends RuntimeTest {
  private static final List<String> NAMES = List.of("p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7");

  private static Draft draft() {
    return new Draft(Principals.unlabelled());
  }

  private static Event fill(Event event, boolean whole) {
    for (int i = 0; i < NAMES.size(); i++) {
      if (whole) {
        event.addPart(NAMES.get(i), i + 1L);
      } else {
        event.addPart(NAMES.get(i), i + 1.5);
      }
    }
    return event;
  }

  @Test
  void theFirstSixObjectsArePlain() {
    Draft event = draft();
    NAMES.forEach(name -> event.addPart(name, "of " + name));
    assertThat(NAMES.stream().map(event::plainObject))
        .containsExactly("of p0", "of p1", "of p2", "of p3", "of p4", "of p5", null, null);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theFirstFourNumbersArePlain(boolean whole) {
    Draft event = (Draft) fill(draft(), whole);
    double first = whole ? 1 : 1.5;
    assertThat(NAMES.stream().limit(5).map(event::plainNumber))
        .containsExactly(first, first + 1, first + 2, first + 3, Double.NaN);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHandlerReadsEachNumber(boolean whole) {
    deploy(
        unit(
            c ->
                c.subscribe(
                    Filter.exists("p0"),
                    event -> NAMES.forEach(name -> seen.add(event.getDouble(name))))));
    send(event -> fill(event, whole));
    assertThat(seen)
        .isEqualTo(IntStream.range(0, 8).mapToObj(i -> i + (whole ? 1.0 : 1.5)).toList());
  }

  @Test
  void minusZeroIsFoundAsZero() {
    List<Event> events = watch(Label.PUBLIC, Filter.eq("price", 0));
    send(event -> event.addPart("price", -0.0));
    assertThat(events).hasSize(1);
  }

  /**
   * The numbers are those of the parts that carry one, and deleting a part builds the rest anew.
   */
  @ParameterizedTest
  @CsvSource({"0, 1, false", "3, 0, true", "1, 140, false", "127, 128, false", "140, 2, true"})
  void eachPartKeepsThePrivilegesThatItCarries(int first, int second, boolean deleting) {
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("keys"),
                    event -> {
                      for (int i = 0; i < 150; i++) {
                        event.getLong("n" + i);
                        for (Tag tag : List.of(red, blue)) {
                          if (c.holds(tag, Privilege.ADD)) {
                            seen.add(List.of(i, tag));
                            c.dropPrivilege(tag, Privilege.ADD);
                          }
                        }
                      }
                    })));
    send(
        event -> {
          IntStream.range(0, 150).forEach(i -> event.addPart("n" + i, i));
          event.addPart("type", "keys").addPart("spare", 0);
          event.attachPrivilegeToPart("n" + first, red, Privilege.ADD);
          event.attachPrivilegeToPart("n" + second, blue, Privilege.ADD);
          if (deleting) {
            event.delPart(Label.PUBLIC, "spare");
          }
        });
    assertThat(seen).containsExactlyInAnyOrder(List.of(first, red), List.of(second, blue));
  }

  @Test
  void aHandleShowsTheChangesThatWereMadeThroughIt() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("tick"),
                    event -> {
                      event.addPart("note", 1).delPart(Label.PUBLIC, "size");
                      seen.add(c.createEvent().addVisibleParts(event).toString());
                    })));
    send(event -> event.addPart("type", "tick").addPart("size", 2).addSecretPart("hidden", 3, red));
    assertThat(seen).containsExactly("Event{type=tick, note=1}");
  }

  @Test
  void aWriterOrReaderThatKeepsNamesOfItsOwnHasThemLearnt() {
    String own = String.valueOf("price".toCharArray());
    Principal writer = Principals.unlabelled();
    Principal reader = Principals.unlabelled();
    Principal literal = Principals.unlabelled();
    for (int i = 0; i < 4; i++) {
      Draft event = (Draft) new Draft(writer).addPart(own, 1L);
      assertThat(ReceivedEvent.on(event, reader, null).getLong(own)).isEqualTo(1);
      assertThat(new Draft(literal).addPart("price", 1L).getLong("price")).isEqualTo(1);
    }
    assertThat(Stream.of(writer, reader))
        .allSatisfy(each -> assertThat(each.interned(own)).isSameAs("price"));
    assertThat(Stream.generate(() -> literal.interned(own)).limit(4))
        .allSatisfy(name -> assertThat(name).isSameAs(own));
  }

  @Test
  void anEventRulesOutMostNamesThatItLacks() {
    IndexReading event = new IndexReading((Draft) draft().addPart("price", 1));
    assertThat(event.mayHave(IndexReading.markOf("price"))).isTrue();
    assertThat(
            IntStream.range(0, 1_000).filter(i -> event.mayHave(IndexReading.markOf("name" + i))))
        .hasSizeLessThan(100);
  }

  @Test
  void aPartFromAnotherNodeKeepsItsPrivilegesAndCanBeMergedIn() {
    List<Map.Entry<Tag, Privilege>> privileges =
        List.of(Map.entry(red, Privilege.ADD), Map.entry(blue, Privilege.REMOVE));
    LabelledPart key = LabelledPart.imported("key", Label.PUBLIC, 1, privileges);
    LabelledPart bare = LabelledPart.imported("bare", Label.PUBLIC, 1, List.of());
    assertThat(key.privileges()).containsExactlyInAnyOrderElementsOf(privileges);
    assertThat(bare.privileges()).isEmpty();
    assertThat(Stream.of(key, bare).filter(LabelledPart::carriesPrivileges)).containsExactly(key);
    assertThat(key.hashCode()).isNotEqualTo(bare.hashCode());

    History history = new Draft(new LabelledPart[] {bare}, new Author()).history();
    assertThat(history.mergeImported(List.of(), new LabelledPart[0])).isNull();
    EventParts merged = history.mergeImported(List.of(), new LabelledPart[] {key});
    Principal reader = Principals.unlabelled();
    assertThat(ReceivedEvent.on(merged, reader, null).getLong("key")).isEqualTo(1);
    assertThat(reader.holds(red, Privilege.ADD)).isTrue();
  }
}
