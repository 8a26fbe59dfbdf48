package io.defcon;

import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.host.Port;
import io.defcon.testing.RuntimeTest;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The dispatcher's short ways to deliver, read and write keep the rules of the long ones. */
class ShortWayTest extends RuntimeTest {
  private void listen(int units, Label input, Filter filter) {
    for (int i = 0; i < units; i++) {
      deploy(unit(c -> c.subscribe(filter, event -> seen.add(event.toString()))).input(input));
    }
  }

  /** One subscription stands alone, a few form a row, and more are also found by their tags. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 9})
  void anEventReachesOnlyThoseWhoSeeIt(int units) {
    listen(units, Label.secret(red).plusIntegrity(green), type("tick"));
    for (Label label :
        List.of(
            Label.PUBLIC,
            Label.secret(red),
            Label.endorsed(blue),
            Label.secret(blue).plusIntegrity(green))) {
      send(label, event -> event.addPart("type", "tick"));
    }
    assertThat(seen).isEmpty();
    send(Label.endorsed(green), event -> event.addPart("type", "tick"));
    assertThat(seen).hasSize(units);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 9})
  void aHiddenPartIsNeitherAKeyNorWithinARange(int units) {
    listen(units, Label.PUBLIC, Filter.parse("type = 'tick' AND venue = 'X'"));
    listen(units, Label.PUBLIC, Filter.parse("type = 'tick' AND price > 1 AND price < 9"));
    send(
        event ->
            event
                .addPart("type", "tick")
                .addSecretPart("venue", "X", red)
                .addPart(Label.secret(red), "price", 5));
    assertThat(seen).isEmpty();
    send(event -> event.addPart("type", "tick").addPart("venue", "X").addPart("price", 5));
    assertThat(seen).hasSize(2 * units);
  }

  @Test
  void aNumberIsHiddenByItsOwnLabel() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("tick"),
                    event -> {
                      assertThatThrownBy(() -> event.getLong("size"))
                          .isInstanceOf(NoSuchElementException.class);
                      assertThatThrownBy(() -> event.getDouble("price"))
                          .isInstanceOf(NoSuchElementException.class);
                      seen.add(event.getLong("open"));
                    })));
    send(
        event ->
            event
                .addPart("type", "tick")
                .addPart("open", 1)
                .addPart(Label.secret(red), "size", 2)
                .addPart(Label.secret(red), "price", 3.0));
    assertThat(seen).containsExactly(1L);
  }

  @Test
  void aPartThatWasReadIsHiddenOnceTheInputLabelHasFallen() {
    deploy(
        unit(c ->
                c.subscribe(
                    type("tick"),
                    event -> {
                      seen.add(event.getLong("size"));
                      c.changeInOutLabel(LabelChange.REMOVE_SECRECY, red);
                      assertThatThrownBy(() -> event.getLong("size"))
                          .isInstanceOf(NoSuchElementException.class);
                      assertThatThrownBy(() -> event.getString("type"))
                          .isInstanceOf(NoSuchElementException.class);
                    }))
            .input(Label.secret(red))
            .grant(red, Privilege.REMOVE));
    send(Label.secret(red), event -> event.addPart("type", "tick").addPart("size", 2));
    assertThat(seen).containsExactly(2L);
  }

  @Test
  void everyOneOfManyLabelsIsRaisedAtPublishing() {
    Tag late = defcon.createTag("late");
    List<Event> events = watch(Label.secret(red, blue, green, late), Filter.any());
    deploy(
        unit(c -> {
              Event event =
                  c.createEvent()
                      .addPart("a", 1)
                      .addSecretPart("b", 2, red)
                      .addSecretPart("c", 3, blue)
                      .addSecretPart("d", 4, green);
              c.changeInOutLabel(LabelChange.ADD_SECRECY, late);
              c.publish(event);
            })
            .grant(late, Privilege.ADD));
    assertThat(List.of("a", "b", "c", "d"))
        .allSatisfy(name -> assertThat(labelOf(events.get(0), name).secrecy()).contains(late));
  }

  @Test
  void aNameIsNotTheObjectThatItsWriterUsed() {
    String literal = "a name that is too long for the cache of shapes, which keeps only short ones";
    String own = String.valueOf(literal.toCharArray());
    List<Event> events = watch(Label.PUBLIC, Filter.any());
    send(event -> event.addPart(own, 1));
    assertThat(events.get(0).partNames().get(0)).isEqualTo(own).isNotSameAs(own);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aHandlersChangesAreReleasedOnceOrDroppedIfItThrows(int units) {
    List<Event> noted = watch(Label.PUBLIC, Filter.exists("note"));
    List<Event> kept = new ArrayList<>();
    listen(units - 1, Label.PUBLIC, type("tick"));
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("tick"),
                    event -> {
                      kept.add(event);
                      String then = event.getString("then");
                      if (!then.equals("nothing")) {
                        event.addPart("note", then);
                      }
                      if (then.startsWith("release")) {
                        c.release(event);
                      }
                      if (then.endsWith("throw")) {
                        throw new IllegalStateException(then);
                      }
                    })));
    for (String then : List.of("throw", "nothing", "return", "release", "release and throw")) {
      send(event -> event.addPart("type", "tick").addPart("then", then));
    }
    assertThat(take(heard.exceptions)).hasSize(2);
    assertThat(noted)
        .extracting(event -> values(event, "note"))
        .containsExactly(List.of("return"), List.of("release"), List.of("release and throw"));
    assertThat(kept)
        .extracting(event -> event.has("note"))
        .containsExactly(false, false, true, true, true);
    kept.forEach(
        event ->
            assertThatThrownBy(() -> event.addPart("late", 1)).hasMessageContaining("read-only"));
  }

  /** More than share one row as a rule, with the same range and with ranges of their own. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void manyRangesOnOnePartEachGetTheirOwnEvents(int step) {
    deploy(
        unit(
            c -> {
              for (int i = 0; i < 600; i++) {
                int own = i;
                c.subscribe(
                    Filter.parse("type = 'tick' AND price > " + i * step), event -> seen.add(own));
              }
            }));
    send(event -> event.addPart("type", "tick").addPart("price", 0));
    assertThat(seen).isEmpty();
    send(event -> event.addPart("type", "tick").addPart("price", 550));
    assertThat(seen).isEqualTo(IntStream.range(0, step == 0 ? 600 : 550).boxed().toList());
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 5, 30})
  void namesThatAreNotLiteralsMeanWhatLiteralsDo(int count) {
    List<String> names = IntStream.range(0, count).mapToObj(i -> "part" + i).toList();
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("tick"),
                    event -> {
                      Event echo = c.createEvent().addPart("type", "echo");
                      for (String name : names) {
                        if (event.has(name)) {
                          echo.addPart(name, event.getLong(name));
                        } else {
                          assertThatThrownBy(() -> event.getLong(name))
                              .hasMessageContaining("'" + name + "'");
                        }
                      }
                      c.publish(echo);
                    })));
    List<Event> echoes = watch(Label.PUBLIC, type("echo"));
    for (Label first : List.of(Label.PUBLIC, Label.PUBLIC, Label.secret(red))) {
      send(
          event -> {
            event.addPart("type", "tick").addPart(first, "part0", 0);
            IntStream.range(1, count).forEach(i -> event.addPart("part" + i, i));
          });
    }
    assertThat(echoes)
        .extracting(event -> event.partNames().size())
        .containsExactly(count + 1, count + 1, count);
    for (int i = 1; i < count; i++) {
      assertThat(echoes.get(1).getLong("part" + i)).isEqualTo(i);
      assertThat(echoes.get(2).getLong("part" + i)).isEqualTo(i);
    }
  }

  /** More than a unit is given aliases for, too. */
  @ParameterizedTest
  @ValueSource(ints = {2, 9, 40})
  void namesThatAUnitUsesAgainAndAgainKeepTheirMeaning(int count) {
    List<String> names = IntStream.range(0, count).mapToObj(i -> "part" + i).toList();
    List<Event> echoes = watch(Label.PUBLIC, type("echo"));
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("tick"),
                    event -> {
                      Event echo = c.createEvent().addPart("type", "echo");
                      names.forEach(name -> echo.addPart(name, -event.getLong(name)));
                      c.publish(echo);
                    })));
    for (int round = 0; round < 3 * count + 3; round++) {
      send(
          event -> {
            event.addPart("type", "tick");
            IntStream.range(0, count).forEach(i -> event.addPart("part" + i, i));
          });
    }
    assertThat(echoes)
        .hasSize(3 * count + 3)
        .allSatisfy(
            echo ->
                assertThat(names)
                    .allSatisfy(
                        name -> assertThat(echo.getLong(name)).isEqualTo(-names.indexOf(name))));
  }

  @Test
  void aSecretsReadersAreFoundAfreshOnceTheyOrTheirSubscriptionsHaveChanged() {
    Filter secret = Filter.eq("type", "secret");
    for (int i = 0; i < 8; i++) {
      deploy(unit(c -> c.subscribe(secret, e -> seen.add("crowd"))));
    }
    deploy(
        unit(c -> {
              c.subscribe(secret, e -> seen.add("joiner"));
              c.subscribe(
                  Filter.eq("type", "join"), e -> c.changeInOutLabel(LabelChange.ADD_SECRECY, red));
              c.subscribe(
                  Filter.eq("type", "leave"),
                  e -> c.changeInOutLabel(LabelChange.REMOVE_SECRECY, red));
            })
            .grant(red, Privilege.ADD, Privilege.REMOVE));
    Port port = defcon.openPort("reader", Label.secret(red));
    Subscription first = port.subscribe(secret, e -> seen.add("first"));
    List<Runnable> changes =
        List.of(
            () -> {},
            () -> send("join"),
            () -> send("leave"),
            () -> port.subscribe(secret, e -> seen.add("second")),
            first::cancel);

    List<List<Object>> readers = new ArrayList<>();
    for (Runnable change : changes) {
      change.run();
      send(Label.secret(red), e -> e.addPart("type", "secret"));
      readers.add(take(seen));
    }

    assertThat(readers)
        .containsExactly(
            List.of("first"),
            List.of("joiner", "first"),
            List.of("first"),
            List.of("first", "second"),
            List.of("second"));
  }
}
