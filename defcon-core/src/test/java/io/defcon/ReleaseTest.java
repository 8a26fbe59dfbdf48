package io.defcon;

import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.Privilege.ADD;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReleaseTest extends RuntimeTest {
  @Test
  void changesArePrivateUntilReleasedAndLaterReceiversDoNotWait() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("x"),
                    e -> seen.add(e.addPart("note", 1).delPart(Label.PUBLIC, "p").toString()))));
    deploy(unit(c -> c.subscribe(type("x"), e -> seen.add(e.toString()))));
    deploy(unit(c -> c.subscribe(Filter.exists("note"), e -> seen.add("later " + e))));
    send(e -> e.addPart("type", "x").addPart("p", 1));
    assertThat(seen)
        .containsExactly(
            "Event{type=x, note=1}", "Event{type=x, p=1}", "later Event{type=x, note=1}");
  }

  @Test
  void aHandlerThatThrowsLosesItsUnreleasedChangesOnly() {
    List<Event> notes = watch(Label.PUBLIC, Filter.exists("note"));
    for (boolean releases : List.of(false, true)) {
      deploy(
          unit(
              c ->
                  c.subscribe(
                      type("x"),
                      e -> {
                        seen.add(e.addPart("note", releases));
                        if (releases) {
                          c.release(e);
                        }
                        throw new IOException();
                      })));
    }
    send("x");
    assertThat(take(heard.exceptions)).hasSize(2);
    assertThat(values(notes.get(0), "note")).containsExactly(true);
    assertThat(seen)
        .extracting(Object::toString)
        .containsExactly("Event{type=x}", "Event{type=x, note=true}");
  }

  @Test
  void aReleasedHandleIsReadOnlyAndStaysReadable() {
    defcon.tap(Filter.any(), observation -> seen.add(observation.revision()));
    List<Event> kept = new ArrayList<>();
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("x"),
                    e -> {
                      kept.add(e.addPart("note", 1));
                      c.release(e);
                      c.release(e);
                      assertThatThrownBy(() -> e.addPart("more", 1))
                          .isInstanceOf(IllegalStateException.class);
                      assertThatThrownBy(() -> c.release(c.createEvent()))
                          .isInstanceOf(IllegalStateException.class);
                    })));
    send("x");
    send("y");
    assertThat(seen).containsExactly(0, 1, 0);
    assertThat(kept.get(0)).hasToString("Event{type=x, note=1}");
  }

  @Test
  void releaseJudgesAdditionsAndDeletionsByTheOutputLabelOfThatMoment() {
    List<Event> events = watch(Label.secret(red), Filter.exists("note"));
    deploy(
        unit(c ->
                c.subscribe(
                    type("x"),
                    e -> {
                      e.addPart("note", 1).delPart(Label.PUBLIC, "p");
                      c.changeInOutLabel(ADD_SECRECY, red);
                    }))
            .grant(red, ADD));
    send(e -> e.addPart("type", "x").addPart("p", 1));

    assertThat(labelOf(events.get(0), "note")).isEqualTo(Label.secret(red));
    assertThat(events.get(0).has("p")).isTrue();
  }

  @Test
  void twoUnitsThatReplaceOnePartLeaveBothVersions() {
    for (String version : List.of("old", "two")) {
      deploy(
          unit(
              c ->
                  c.subscribe(type("x"), e -> e.delPart(Label.PUBLIC, "v").addPart("v", version))));
    }
    List<Event> events = watch(Label.PUBLIC, Filter.eq("v", "two"));
    send(e -> e.addPart("type", "x").addPart("v", "old"));
    assertThat(values(events.get(0), "v")).containsExactly("old", "two");
  }

  @Test
  void aReceiverThatAnyEarlierStateMatchedNeverGetsTheEventAgain() {
    List<Event> first = watch(Label.PUBLIC, type("a"));
    List<Event> second = watch(Label.PUBLIC, type("b"));
    deploy(
        unit(
            c -> {
              c.subscribe(type("a"), e -> e.delPart(Label.PUBLIC, "type").addPart("type", "b"));
              c.subscribe(type("b"), e -> e.delPart(Label.PUBLIC, "type").addPart("type", "c"));
              c.subscribe(type("c"), e -> e.addPart("type", "a").addPart("type", "b"));
            }));
    deploy(
        unit(c -> c.subscribe(Filter.any(), e -> e.addPart("secret", 1))).input(Label.secret(red)));
    send("a");
    assertThat(first).hasSize(1);
    assertThat(second).hasSize(1);
  }

  @Test
  void anyoneCanAddADecoyButNotForReceiversThatAskForAnEndorsementOrTheOriginal() {
    deploy(unit(c -> c.subscribe(type("tick"), e -> e.addPart("type", "order"))));
    deploy(
        unit(
            c -> {
              c.subscribe(type("order"), e -> seen.add("fooled"));
              c.subscribe(type("order"), OPTIONS.asPublished(), e -> seen.add("as published"));
              c.subscribe(type("order"), OPTIONS.endorsedBy(green), e -> seen.add("endorsed"));
            }));
    send(Label.endorsed(green), e -> e.addPart("type", "tick"));
    assertThat(seen).containsExactly("fooled");
  }

  @Test
  void aTapSeesEveryPartAndEveryReleaseWithItsPublisherAndTime() {
    defcon.tap(
        type("x"),
        o ->
            seen.add(
                List.of(
                    o.publisher(), o.time().getEpochSecond(), o.revision(), o.parts().toString())));
    deploy(
        unit(c -> c.subscribe(Filter.any(), e -> e.addPart("note", 2))).input(Label.secret(red)));
    simulation().advance(Duration.ofSeconds(5));
    send(Label.secret(red), e -> e.addPart("type", "x").addSecretPart("p", 1, blue));
    assertThat(seen)
        .containsExactly(
            List.of("sender", 5L, 0, "[type=x, p=1]"),
            List.of("unit", 5L, 1, "[type=x, p=1, note=2]"));
  }

  @Test
  void aLaterReceiverDoesNotWaitForAPullUnitsRelease() {
    deploy(
        Scripts.pull(
            c -> {},
            c -> {
              c.subscribe(Filter.any());
              c.getEvent();
              c.getEvent();
            }));
    List<Event> later = watch(Label.PUBLIC, Filter.any());

    send("x");

    assertThat(later).hasSize(1);
  }
}
