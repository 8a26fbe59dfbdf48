package io.defcon;

import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.LabelChange.REMOVE_INTEGRITY;
import static io.defcon.LabelChange.REMOVE_SECRECY;
import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.REMOVE;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.host.UnitHandle;
import io.defcon.testing.RuntimeTest;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.util.List;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;

class EventTest extends RuntimeTest {
  @Test
  void anInvisiblePartIsTheSameAsNoPart() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("x"),
                    e ->
                        seen.add(
                            List.of(
                                e.partNames(),
                                e.toString(),
                                e.has("hidden"),
                                e.readPart("hidden"),
                                values(e, "v"),
                                e.getLong("v"),
                                catchThrowable(() -> e.getString("hidden")).toString(),
                                catchThrowable(
                                        () ->
                                            e.attachPrivilegeToPart(
                                                "hidden", c.createTag("t"), ADD))
                                    .toString(),
                                c.createEvent().addVisibleParts(e).toString())))));
    send(e -> e.addPart("type", "x").addPart("v", 1));
    send(
        e ->
            e.addSecretPart("hidden", "s", red)
                .addPart("type", "x")
                .addSecretPart("v", 2, red)
                .addPart("v", 1));

    assertThat(seen).hasSize(2);
    assertThat(seen.get(1)).isEqualTo(seen.get(0));
  }

  @Test
  void visibilityIsJudgedAtEachRead() {
    deploy(
        unit(c ->
                c.subscribe(
                    type("x"),
                    e -> {
                      seen.add(e.has("secret"));
                      c.changeInLabel(ADD_SECRECY, red);
                      seen.add(e.has("secret"));
                      c.changeInLabel(REMOVE_SECRECY, red);
                      seen.add(e.has("secret"));
                    }))
            .grant(red, ADD, REMOVE));
    send(e -> e.addPart("type", "x").addSecretPart("secret", 1, red));
    assertThat(seen).containsExactly(false, true, false);
  }

  @Test
  void aPartIsLabelledWithItsLabelJoinedWithTheOutput() {
    List<Event> events = watch(Label.secret(red, blue), Filter.any());
    deploy(
        unit(c -> {
              Event event =
                  c.createEvent()
                      .addPart("plain", 1)
                      .addPart(Label.secret(blue), "labelled", 1)
                      .addPart(Label.endorsed(green, blue), "claimed", 1)
                      .addSecretPart("secret", 1, blue);
              // What was stamped when the part was added survives a later declassification.
              c.changeOutLabel(REMOVE_SECRECY, red);
              c.publish(event);
            })
            .output(Label.secret(red).plusIntegrity(green))
            .grant(red, REMOVE));

    Event event = events.get(0);
    assertThat(labelOf(event, "plain")).isEqualTo(Label.secret(red).plusIntegrity(green));
    assertThat(labelOf(event, "labelled")).isEqualTo(Label.secret(red, blue));
    assertThat(labelOf(event, "claimed")).isEqualTo(Label.secret(red).plusIntegrity(green));
    assertThat(labelOf(event, "secret")).isEqualTo(Label.secret(red, blue).plusIntegrity(green));
  }

  @Test
  void delPartRemovesOnlyPartsAtTheJoinedLabelThatAreVisibleOrItsOwn() {
    List<Event> events = watch(Label.secret(red, blue), Filter.exists("done"));
    deploy(
        unit(c ->
                c.subscribe(
                    type("x"),
                    e ->
                        e.addPart(Label.secret(blue), "v", "own, unseen")
                            .delPart(Label.PUBLIC, "v")
                            .delPart(Label.secret(blue), "v")
                            .delPart(Label.PUBLIC, "absent")
                            .addPart("done", true)))
            .input(Label.secret(red)));
    send(
        e ->
            e.addPart("type", "x")
                .addPart("v", "lower")
                .addSecretPart("v", "equal", red)
                .addSecretPart("v", "unseen", red, blue));

    assertThat(values(events.get(0), "v")).containsExactly("lower", "unseen");
  }

  @Test
  void readingAVisiblePartGrantsWhatItCarriesAndNothingElseDoes() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    Filter.eq("p", 2),
                    e -> {
                      e.has("p");
                      e.partNames();
                      c.createEvent().addVisibleParts(e).readPart("p");
                      e.readPart("hidden");
                      seen.add(c.holds(red, ADD) || c.holds(blue, ADD));
                      e.readPart("p");
                      e.getLong("q");
                      seen.add(
                          List.of(
                              c.holds(red, ADD),
                              c.holds(red, REMOVE),
                              c.holds(green, REMOVE),
                              c.holds(blue, ADD)));
                    })));
    send(
        e ->
            e.addPart("p", 2)
                .attachPrivilegeToPart("p", red, ADD)
                .addPart("q", 1)
                .attachPrivilegeToPart("q", green, REMOVE)
                .addSecretPart("hidden", 1, blue)
                .attachPrivilegeToPart("hidden", blue, ADD));

    assertThat(seen).containsExactly(false, List.of(true, false, true, false));
  }

  @Test
  void aPrivilegeAttachesToThePartOfThatNameLastAddedThroughTheHandle() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    type("x"),
                    e -> {
                      e.readPart("p");
                      seen.add(c.holds(red, ADD));
                      assertThatThrownBy(() -> e.attachPrivilegeToPart("p", c.createTag("t"), ADD))
                          .isInstanceOf(NoSuchElementException.class);
                    })));
    send(
        e ->
            e.addPart("type", "x")
                .addPart("p", 1)
                .addSecretPart("p", 2, blue)
                .attachPrivilegeToPart("p", red, ADD));
    assertThat(seen).containsExactly(false);
  }

  @Test
  void publishingJoinsEachPartWithTheOutputLabelOfThatMoment() {
    List<Event> events = watch(Label.secret(red), Filter.any());
    deploy(
        unit(c -> {
              Event builtEarly = c.createEvent().addPart("p", 1);
              c.changeInOutLabel(ADD_SECRECY, red);
              c.changeOutLabel(REMOVE_INTEGRITY, green);
              c.publish(builtEarly);
            })
            .output(Label.endorsed(green))
            .grant(red, ADD)
            .grant(green, REMOVE));
    assertThat(labelOf(events.get(0), "p")).isEqualTo(Label.secret(red));
  }

  @Test
  void anEmptyEventIsDroppedAndAnEventIsPublishedOnlyOnce() {
    defcon.tap(Filter.any(), observation -> seen.add(observation.parts().size()));
    deploy(
        unit(
            c -> {
              c.publish(c.createEvent());
              Event event = c.createEvent().addPart("p", 1);
              c.publish(event);
              assertThat(event.getLong("p")).isEqualTo(1);
              assertThatThrownBy(() -> c.publish(event)).isInstanceOf(IllegalStateException.class);
              assertThatThrownBy(() -> event.addPart("q", 1))
                  .isInstanceOf(IllegalStateException.class);
              assertThatThrownBy(() -> event.delPart(Label.PUBLIC, "p"))
                  .isInstanceOf(IllegalStateException.class);
              assertThatThrownBy(() -> event.attachPrivilegeToPart("p", c.createTag("t"), ADD))
                  .isInstanceOf(IllegalStateException.class);
              c.subscribe(
                  Filter.any(),
                  e ->
                      assertThatThrownBy(() -> c.publish(e))
                          .isInstanceOf(IllegalStateException.class));
            }));
    assertThat(seen).containsExactly(1);
  }

  @Test
  void aCloneHasEveryPartAndPrivilegeRaisedToItsLabelAndTheOutput() {
    Tag carried = defcon.createTag("carried");
    deploy(
        unit(c ->
                c.subscribe(
                    type("x"),
                    OPTIONS.asPublished(),
                    e -> {
                      if (!e.has("copy")) {
                        Event clone = c.cloneEvent(e, Label.secret(blue));
                        c.changeOutLabel(REMOVE_SECRECY, red);
                        c.publish(clone.addPart("copy", true));
                      }
                    }))
            .input(Label.secret(red))
            .grant(red, REMOVE));
    deploy(
        unit(c ->
                c.subscribe(
                    Filter.exists("copy"),
                    e -> {
                      seen.addAll(
                          List.of(labelOf(e, "type"), labelOf(e, "hidden"), c.holds(carried, ADD)));
                    }))
            .input(Label.secret(red, blue, green)));
    send(
        Label.endorsed(green),
        e ->
            e.addPart("type", "x")
                .addSecretPart("hidden", 1, green)
                .attachPrivilegeToPart("hidden", carried, ADD));

    assertThat(seen).containsExactly(Label.secret(red, blue), Label.secret(red, blue, green), true);
  }

  @Test
  void aPublisherHearsNothingOfItsReceivers() {
    deploy(
        unit(
            c ->
                c.subscribe(
                    Filter.any(),
                    e -> {
                      seen.add("received");
                      throw new IllegalStateException("receiver");
                    })));
    UnitHandle publisher =
        deploy(
            unit(
                c -> {
                  c.publish(c.createEvent().addPart("p", 1));
                  seen.add("returned");
                }));

    assertThat(seen).containsExactly("returned", "received");
    assertThat(publisher.counters().exceptions()).isZero();
    assertThat(take(heard.exceptions)).hasSize(1);
  }

  @Test
  void aGateEndorsesTheVisibleValuesAndKeepsTheirSecrecy() {
    List<Event> events = watch(Label.secret(red, blue).plusIntegrity(green), Filter.any());
    deploy(
        unit(c ->
                c.subscribe(
                    type("x"),
                    e -> {
                      c.publish(c.createEvent().addVisibleParts(e));
                      c.stop();
                    }))
            .input(Label.secret(red))
            .declassify(red)
            .output(Label.endorsed(green)));
    send(
        Label.endorsed(blue),
        e -> e.addPart("type", "x").addSecretPart("p", 1.5, red).addSecretPart("hidden", 1, blue));

    assertThat(events.get(0).partNames()).containsExactly("type", "p");
    assertThat(labelOf(events.get(0), "p")).isEqualTo(Label.secret(red).plusIntegrity(green));
  }

  @Test
  void onlyTheUnitThatWasGivenAnEventCanUseIt() {
    Event ports = defcon.openPort("port", Label.PUBLIC).createEvent().addPart("p", 1);
    Event imitation =
        (Event)
            Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Event.class}, (p, m, a) -> null);
    deploy(
        unit(
            c -> {
              for (Event event : List.of(ports, imitation)) {
                seen.add(catchThrowable(() -> c.publish(event)));
                seen.add(catchThrowable(() -> c.release(event)));
                seen.add(catchThrowable(() -> c.cloneEvent(event, Label.PUBLIC)));
                seen.add(catchThrowable(() -> c.createEvent().addVisibleParts(event)));
              }
            }));
    assertThat(seen).hasSize(8).hasOnlyElementsOfType(IllegalArgumentException.class);
  }

  @Test
  void gettersWantExactlyOneVersion() {
    Event event =
        defcon
            .openPort("port", Label.PUBLIC)
            .createEvent()
            .addPart("v", 1)
            .addPart("w", 'B')
            .addPart("v", 2.5);
    assertThat(event.partNames()).containsExactly("v", "w");
    assertThat(values(event, "v")).containsExactly(1L, 2.5);
    assertThat(values(event, "w")).containsExactly('B');
    assertThatThrownBy(() -> event.getLong("v")).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> event.getLong("x")).isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void gettersConvertNumbersOnlyWhenNothingIsLost() {
    Event event =
        defcon
            .openPort("port", Label.PUBLIC)
            .createEvent()
            .addPart("price", 13.8)
            .addPart("decimal", new BigDecimal("13.80"))
            .addPart("whole", 3.0)
            .addPart("big", (1L << 53) + 1)
            .addPart("float", (Object) 0.1f)
            .addPart("awkward", 2e23)
            .addPart("huge", new BigDecimal("1E+999999999"))
            .addPart("tiny", new BigDecimal("1E-999999999"))
            .addPart("nan", Double.NaN)
            .addPart("text", "1");

    assertThat(event.get("price", BigDecimal.class)).isEqualByComparingTo("13.8");
    assertThat(event.get("awkward", BigDecimal.class)).isEqualByComparingTo("2E+23");
    assertThat(event.getDouble("decimal")).isEqualTo(13.8);
    assertThat(event.getDouble("float")).isEqualTo(0.1);
    assertThat(event.getLong("whole")).isEqualTo(3);
    assertThat(event.get("whole", int.class)).isEqualTo(3);
    for (String name : List.of("price", "huge", "tiny", "nan", "text")) {
      assertThatThrownBy(() -> event.getLong(name))
          .isInstanceOf(ClassCastException.class)
          .hasMessageContaining(name);
    }
    assertThatThrownBy(() -> event.getDouble("big")).isInstanceOf(ClassCastException.class);
    assertThatThrownBy(() -> event.getDouble("huge")).isInstanceOf(ClassCastException.class);
    assertThatThrownBy(() -> event.get("big", Integer.class))
        .isInstanceOf(ClassCastException.class);
  }

  @Test
  void aHandleWithRoomLeftIsStillReadOnlyOnceItIsPublishedOrReleased() {
    deploy(
        unit(
            c -> {
              c.subscribe(
                  Filter.eq("type", "x"),
                  e -> {
                    c.release(e.addPart("a", 1).addPart("b", 1).addPart("c", 1));
                    seen.add(catchThrowable(() -> e.addPart("d", 1)));
                  });
              Event draft = c.createEvent().addPart("type", "x");
              c.publish(draft);
              seen.add(catchThrowable(() -> draft.addPart("d", 1)));
            }));
    assertThat(seen).hasSize(2).allMatch(IllegalStateException.class::isInstance);
  }

  @Test
  void aPrivilegeIsNeverAttachedToAPartOfAnotherName() {
    Event event = defcon.openPort("port", Label.PUBLIC).createEvent().addPart("first", 1);
    assertThatThrownBy(() -> event.attachPrivilegeToPart("other", red, ADD))
        .isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void aPublishedEventRefusesADeletionWhetherOrNotItHasThePart() {
    send(event -> seen.add(event.addPart("there", 1)));
    for (String name : List.of("there", "absent")) {
      assertThatThrownBy(() -> ((Event) seen.get(0)).delPart(Label.PUBLIC, name))
          .isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void aLabelPrintsAsPublicOnlyIfItHasNoTag() {
    assertThat(Label.PUBLIC).hasToString("PUBLIC");
    assertThat(Label.secret(red)).hasToString("{secrecy=[" + red + "], integrity=[]}");
    assertThat(Label.endorsed(red)).hasToString("{secrecy=[], integrity=[" + red + "]}");
  }
}
