package io.defcon;

import static io.defcon.LabelChange.ADD_INTEGRITY;
import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.LabelChange.REMOVE_SECRECY;
import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.DELEGATE_ADD;
import static io.defcon.Privilege.DELEGATE_REMOVE;
import static io.defcon.Privilege.REMOVE;
import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.host.UnitHandle;
import io.defcon.testing.RuntimeTest;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PrivilegeTest extends RuntimeTest {
  @Test
  void creatingATagGivesAllFourPrivilegesAndHoldingOneGivesNone() {
    deploy(
        unit(
            c -> {
              Tag own = c.createTag("own");
              for (Privilege privilege : Privilege.values()) {
                seen.add(c.holds(own, privilege) && !c.holds(red, privilege));
              }
            }));
    assertThat(seen).containsExactly(true, true, true, true);
  }

  @ParameterizedTest
  @CsvSource({
    "ADD, DELEGATE_ADD",
    "DELEGATE_ADD, DELEGATE_ADD",
    "REMOVE, DELEGATE_REMOVE",
    "DELEGATE_REMOVE, DELEGATE_REMOVE"
  })
  void passingOnAPrivilegeNeedsItsDelegatePrivilege(Privilege passed, Privilege needed) {
    for (Privilege held : Privilege.values()) {
      deploy(
          unit(c -> {
                UnitSpec granting = managed((i, e, n) -> {}).grant(red, passed);
                List<Runnable> ways =
                    List.of(
                        () ->
                            c.createEvent().addPart("p", 1).attachPrivilegeToPart("p", red, passed),
                        () -> c.instantiateUnit(granting),
                        () -> c.subscribeManaged(Filter.any(), granting));
                ways.forEach(way -> assertThat(allowed(way)).isEqualTo(held == needed));
              })
              .grant(red, held));
    }
    assertThat(heard.denials).hasSize(9).allMatch(reason -> reason.contains("'red'"));
  }

  @ParameterizedTest
  @EnumSource(LabelChange.class)
  void eachLabelChangeNeedsItsPrivilegesEvenIfNothingWouldChange(LabelChange change) {
    Privilege needed = change.name().startsWith("ADD") ? ADD : REMOVE;
    for (Label start : List.of(Label.PUBLIC, Label.secret(red).plusIntegrity(red))) {
      for (Set<Privilege> held :
          List.of(
              Set.of(DELEGATE_ADD, DELEGATE_REMOVE),
              Set.of(ADD),
              Set.of(REMOVE),
              Set.of(ADD, REMOVE))) {
        deploy(
            unit(c -> {
                  assertThat(allowed(() -> c.changeOutLabel(change, red)))
                      .isEqualTo(held.contains(needed));
                  assertThat(allowed(() -> c.changeInOutLabel(change, red)))
                      .isEqualTo(held.contains(needed));
                  assertThat(allowed(() -> c.changeInLabel(change, red)))
                      .isEqualTo(held.equals(Set.of(ADD, REMOVE)));
                })
                .input(start)
                .output(start)
                .grant(red, held.toArray(new Privilege[0])));
      }
    }
  }

  @Test
  void eachCallChangesItsOwnLabelsAndTheyStandAfterThePrivilegeGoes() {
    UnitHandle handle =
        deploy(
            unit(c -> {
                  c.changeOutLabel(ADD_INTEGRITY, red);
                  c.changeInLabel(ADD_SECRECY, blue);
                  c.changeInOutLabel(ADD_SECRECY, green);
                  c.dropPrivilege(green, ADD);
                  seen.add(c.holds(green, ADD));
                })
                .grant(red, ADD)
                .grant(blue, ADD, REMOVE)
                .grant(green, ADD));

    assertThat(seen).containsExactly(false);
    assertThat(handle.inputLabel()).isEqualTo(Label.secret(blue, green));
    assertThat(handle.outputLabel()).isEqualTo(Label.secret(green).plusIntegrity(red));
  }

  @Test
  void aRefusalDoesNotNameTheTagToTheUnit() {
    deploy(
        unit(
            c ->
                seen.add(catchThrowable(() -> c.changeOutLabel(ADD_SECRECY, green)).getMessage())));
    assertThat(seen).singleElement().asString().contains("ADD").doesNotContain("green");
  }

  @Test
  void holdersOfOneTagDoNotAffectEachOther() {
    for (int i = 0; i < 6; i++) {
      boolean drops = i % 2 == 0;
      deploy(
          unit(c -> {
                if (drops) {
                  c.dropPrivilege(red, ADD);
                }
                c.subscribe(type("ask"), e -> seen.add(c.holds(red, ADD)));
              })
              .grant(red, ADD));
    }
    send("ask");
    assertThat(seen).containsExactly(false, true, false, true, false, true);
  }

  @Test
  void aTagThatNobodyReferencesIsGarbageThoughLiveUnitsHavePrivilegesOverIt() {
    for (int i = 0; i < 6; i++) {
      deploy(
          unit(
              c ->
                  c.subscribe(
                      type("order"), e -> seen.add(c.holds(e.get("ref", Tag.class), ADD)))));
    }
    AtomicReference<Reference<Tag>> tag = new AtomicReference<>();
    deploy(
        unit(
            c -> {
              Tag ref = c.createTag("order");
              tag.set(new WeakReference<>(ref));
              c.subscribe(type("other"), e -> {});
              c.changeInLabel(ADD_SECRECY, ref);
              c.subscribe(Filter.eq("ref", ref), e -> {}).cancel();
              c.subscribe(type("order"), OPTIONS.endorsedBy(red), e -> {});
              c.publish(
                  c.createEvent()
                      .addPart("type", "order")
                      .addPart("ref", ref)
                      .attachPrivilegeToPart("ref", ref, ADD));
              c.schedule(
                  Duration.ofSeconds(1), () -> c.changeInLabel(REMOVE_SECRECY, tag.get().get()));
            }));
    simulation().advance(Duration.ofSeconds(1));

    assertThat(seen).hasSize(6).containsOnly(true);
    assertCollected(tag.get());
  }

  @Test
  void aUnitThatEndsFreesItsTimersSubscriptionsAndPrivileges() {
    AtomicReference<Reference<Object>> state = new AtomicReference<>();
    AtomicReference<UnitContext> context = new AtomicReference<>();
    deploy(unit(c -> c.subscribe(type("x"), e -> {})));
    UnitHandle handle =
        deploy(
            unit(c -> {
                  Object kept = new Object();
                  state.set(new WeakReference<>(kept));
                  context.set(c);
                  c.subscribe(type("x"), e -> seen.add(kept));
                  c.schedule(Duration.ofDays(1), () -> seen.add(kept));
                  c.stop();
                })
                .grant(red, ADD));

    assertCollected(state.get());
    assertThat(context.get().holds(red, ADD)).isFalse();
    assertThat(handle.state()).isEqualTo(UnitHandle.State.STOPPED);
  }

  private static boolean allowed(Runnable action) {
    try {
      action.run();
      return true;
    } catch (PrivilegeException e) {
      return false;
    }
  }

  @Test
  void aKeptEventOrValueKeepsNothingOfItsPublisherOrContainerAlive() {
    List<Event> kept = watch(Label.PUBLIC, type("x"));
    AtomicReference<Reference<Tag>> tag = new AtomicReference<>();
    deploy(
        unit(
            c -> {
              Tag own = c.createTag("own");
              tag.set(new WeakReference<>(own));
              FreezableList<Object> inner = new FreezableList<>();
              new FreezableList<>(List.of(inner, own)).freeze();
              c.publish(c.createEvent().addPart("type", "x").addPart("inner", inner));
              c.changeInOutLabel(ADD_SECRECY, own);
              c.stop();
            }));
    assertCollected(tag.get());
    assertThat(kept).hasSize(1);
  }
}
