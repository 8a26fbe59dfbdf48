package io.defcon;

import static io.defcon.LabelChange.ADD_SECRECY;
import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.DELEGATE_ADD;
import static io.defcon.Privilege.REMOVE;
import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.host.UnitHandle;
import io.defcon.host.UnitInfo;
import io.defcon.testing.RuntimeTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManagedTest extends RuntimeTest {
  private UnitSpec noting() {
    return managed((c, e, count) -> seen.add(names(c.inputLabel()) + count));
  }

  private String names(Label label) {
    return label.secrecy().stream()
        .map(defcon::nameOf)
        .sorted()
        .collect(Collectors.joining("+", "", ":"));
  }

  private UnitHandle owner(String selector, UnitSpec instance, Tag... cleared) {
    UnitSpec spec = unit(c -> c.subscribeManaged(Filter.parse(selector), instance));
    for (Tag tag : cleared) {
      spec = spec.grant(tag, ADD);
    }
    return deploy(spec);
  }

  @Test
  void anInstanceIsReusedForItsLabelsAndOnlyClearedTagsGetOne() {
    UnitHandle owner = owner("p = 1", noting(), red, blue);
    for (Tag tag : List.of(red, blue, green, red)) {
      send(Label.secret(tag), e -> e.addPart("p", 1));
    }
    assertThat(seen).containsExactly("red:1", "blue:1", "red:2");
    assertThat(owner.inputLabel()).isEqualTo(Label.PUBLIC);
    assertThat(owner.descendants())
        .extracting(UnitInfo::inputLabel)
        .containsExactly(Label.secret(red), Label.secret(blue));
  }

  @Test
  void anInstanceWritesAtTheOwnersOutputPlusTheAddedTags() {
    UnitSpec instance =
        managed(
            (c, e, n) -> seen.addAll(List.of(c.inputLabel(), c.outputLabel(), c.holds(red, ADD))));
    deploy(
        unit(c -> c.subscribeManaged(Filter.exists("p"), instance))
            .input(Label.secret(blue))
            .declassify(blue)
            .output(Label.endorsed(green))
            .grant(red, ADD));
    send(Label.secret(red, blue), e -> e.addPart("p", 1));
    assertThat(seen)
        .containsExactly(Label.secret(red, blue), Label.secret(red).plusIntegrity(green), false);
  }

  @Test
  void aSecretPartCannotSilenceALowerInstance() {
    owner("p = 1", noting(), red);
    send(e -> e.addSecretPart("p", 1, red).addPart("p", 1));
    assertThat(seen).containsExactly(":1");
  }

  @Test
  void everyLeastMatchingCandidateGetsTheEventInTheOrderOfTheParts() {
    owner("a = 1 AND b = 1 OR c = 1", noting(), red, blue, green);
    send(
        e -> e.addSecretPart("a", 1, red).addSecretPart("c", 1, green).addSecretPart("b", 1, blue));
    assertThat(seen).containsExactly("green:1", "blue+red:1");
  }

  @Test
  void partsThatTheFilterDoesNotNameOrThatLackIntegrityRaiseNothing() {
    deploy(
        unit(c ->
                c.subscribeManaged(
                    Filter.parse("p IS NULL OR p = 1"), OPTIONS.endorsedBy(green), noting()))
            .grant(red, ADD)
            .grant(blue, ADD));
    send(
        Label.endorsed(green),
        e -> e.addSecretPart("other", 1, red).addPart(Label.secret(red), "p", 1));
    assertThat(seen).isEmpty();
    send(Label.endorsed(green), e -> e.addSecretPart("p", 1, blue));
    assertThat(seen).containsExactly("blue:1");
  }

  @Test
  void aCarriedPrivilegeClearsATagOnlyFromAPartThatIsOtherwiseCleared() {
    owner("p = 1", noting(), blue);
    send(e -> e.addSecretPart("p", 1, red).attachPrivilegeToPart("p", red, ADD));
    send(
        e ->
            e.addSecretPart("p", 1, red, green)
                .attachPrivilegeToPart("p", red, ADD)
                .attachPrivilegeToPart("p", green, ADD));
    send(
        e ->
            e.addSecretPart("p", 1, red)
                .addSecretPart("key", 1, blue)
                .attachPrivilegeToPart("key", red, ADD));
    send(
        e ->
            e.addSecretPart("p", 1, red)
                .addPart("key", 1)
                .attachPrivilegeToPart("key", red, REMOVE, DELEGATE_ADD));
    assertThat(seen).isEmpty();

    send(e -> e.addSecretPart("p", 1, red, blue).attachPrivilegeToPart("p", red, ADD));
    send(
        e ->
            e.addSecretPart("p", 1, red, green)
                .attachPrivilegeToPart("p", green, ADD)
                .addPart("key", 1)
                .attachPrivilegeToPart("key", red, ADD));
    assertThat(seen).containsExactly("blue+red:1", "green+red:1");
  }

  @Test
  void instancesCanBeConfinedToSomeTags() {
    deploy(
        unit(c -> c.subscribeManaged(Filter.exists("p"), OPTIONS.instancesFor(red), noting()))
            .grant(red, ADD)
            .grant(blue, ADD));
    send(e -> e.addSecretPart("p", 1, blue).addSecretPart("p", 1, red));
    assertThat(seen).containsExactly("red:1");
  }

  @Test
  void aReleaseReachesAnInstanceOnlyIfNoEarlierStateDid() {
    owner("p = 1", noting(), red, blue);
    deploy(unit(c -> c.subscribe(type("x"), e -> e.addSecretPart("p", 1, blue))));
    send(e -> e.addPart("type", "x").addSecretPart("p", 1, red));
    assertThat(seen).containsExactly("red:1", "blue:1");
  }

  @Test
  void anInstanceCannotChangeItsInputLabel() {
    owner(
        "p = 1",
        managed(
            (c, e, n) -> {
              Tag own = c.createTag("own");
              seen.add(catchThrowable(() -> c.changeInLabel(ADD_SECRECY, own)));
              seen.add(catchThrowable(() -> c.changeInOutLabel(ADD_SECRECY, own)));
              c.changeOutLabel(ADD_SECRECY, own);
            }));
    send(e -> e.addPart("p", 1));
    assertThat(seen).hasSize(2).hasOnlyElementsOfType(IllegalStateException.class);
  }

  @Test
  void anInstanceThatStopsOrFailsWhileStartingMissesTheEvent() {
    owner(
        "p = 1",
        managed(UnitContext::stop, (c, e, n) -> seen.add("event"), c -> seen.add("stopped")));
    owner(
        "p = 1",
        managed(
            c -> {
              throw new IOException();
            },
            (c, e, n) -> seen.add("event"),
            c -> seen.add("failed")));
    send(e -> e.addPart("p", 1));
    send(e -> e.addPart("p", 1));
    assertThat(seen).containsExactly("stopped", "stopped");
    assertThat(take(heard.failures)).hasSize(2);
  }

  @Test
  void anInstanceStopsWhenItHasHadNoDeliveryForItsIdleTime() {
    owner(
        "p = 1",
        managed(
            c -> c.subscribe(type("own"), e -> {}),
            (c, e, n) -> seen.add(n),
            c -> seen.add(c.now().getEpochSecond() / 60)));
    send(e -> e.addPart("p", 1));
    simulation().advance(Duration.ofMinutes(4));
    send("own");
    simulation().advance(Duration.ofMinutes(4));
    send(e -> e.addPart("p", 1));
    simulation().advance(Duration.ofMinutes(10));
    send(e -> e.addPart("p", 1));
    assertThat(seen).containsExactly(1, 2, 13L, 1);
    assertThat(heard.limits).containsExactly(Limit.INSTANCE_IDLE_TIME);
  }

  @Test
  void aSpecCanSetTheIdleTime() {
    UnitHandle owner = owner("p = 1", noting().idleTimeout(Duration.ofSeconds(2)));
    send(e -> e.addPart("p", 1));
    simulation().advance(Duration.ofMillis(1_999));
    assertThat(owner.descendants()).hasSize(1);
    simulation().advance(Duration.ofMillis(1));
    assertThat(owner.descendants()).isEmpty();
  }

  @Test
  void anInstanceIsNeverEvictedToMakeRoom() {
    restart(Limits.defaults().with(Limit.DESCENDANTS, 1));
    owner("p = 1", noting(), red);
    send(e -> e.addPart("p", 1));
    send(e -> e.addSecretPart("p", 1, red));
    send(e -> e.addPart("p", 1));
    assertThat(seen).containsExactly(":1", ":2");
    assertThat(heard.limits).containsExactly(Limit.DESCENDANTS);
  }

  @Test
  void pastEightClearableSecrecySetsOnlySinglePartsAreTried() {
    Tag[] tags = Stream.generate(() -> defcon.createTag("t")).limit(9).toArray(Tag[]::new);
    owner("p = 0 AND p = 1 OR p = 2", noting(), tags);
    for (int sets : List.of(8, 9)) {
      send(
          e -> {
            IntStream.range(0, sets).forEach(i -> e.addSecretPart("p", i, tags[i]));
            e.addSecretPart("p", 0, red).addSecretPart("p", 0, blue);
          });
      seen.add(List.copyOf(heard.limits));
    }
    assertThat(seen)
        .containsExactly("t+t:1", "t:1", List.of(), "t:2", List.of(Limit.MANAGED_SECRECY_SETS));
  }

  @Test
  void aSpecThatDoesNotFitIsRefused() {
    deploy(
        unit(
            c -> {
              for (UnitSpec spec :
                  List.of(
                      unit(i -> {}),
                      noting().input(Label.PUBLIC),
                      noting().output(Label.PUBLIC),
                      UnitSpec.offered("none"))) {
                seen.add(catchThrowable(() -> c.subscribeManaged(Filter.any(), spec)));
              }
            }));
    assertThat(seen).hasSize(4).hasOnlyElementsOfType(IllegalArgumentException.class);
  }
}
