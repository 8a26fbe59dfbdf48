package io.defcon;

import static io.defcon.Privilege.ADD;
import static io.defcon.Privilege.DELEGATE_ADD;
import static io.defcon.testing.Scripts.managed;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.host.UnitHandle;
import io.defcon.testing.RuntimeTest;
import io.defcon.testing.Scripts;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FamilyTest extends RuntimeTest {
  /** Has no constructor that the runtime can call. */
  public static class NeedsArgument implements Unit {
    public NeedsArgument(int argument) {}

    @Override
    public void start(UnitContext context) {}
  }

  /** Logs its config. */
  public static class Offered implements Unit {
    @Override
    public void start(UnitContext context) {
      context.log(context.config("pair", String.class));
    }
  }

  private UnitSpec notingLabels() {
    return unit(c -> seen.addAll(List.of(c.inputLabel(), c.outputLabel())));
  }

  @Test
  void aChildReadsOnlyTheSecretsThatAreInBothOfItsParentsLabels() {
    deploy(
        unit(c -> c.instantiateUnit(notingLabels()))
            .input(Label.secret(red, blue))
            .declassify(blue)
            .output(Label.secret(green)));
    assertThat(seen).containsExactly(Label.secret(red), Label.secret(red, green));
  }

  @Test
  void aChildsOutputHasOnlyTheIntegrityThatSpecInputAndParentShare() {
    deploy(
        unit(c ->
                c.instantiateUnit(
                    notingLabels()
                        .input(Label.endorsed(red, blue))
                        .output(Label.endorsed(red, blue, green))))
            .output(Label.endorsed(red, green)));
    assertThat(seen).containsExactly(Label.endorsed(red, blue), Label.endorsed(red));
  }

  @Test
  void aChildThatReadsMoreThanItsParentNeedsAdd() {
    deploy(
        unit(c -> {
              assertThatThrownBy(() -> c.instantiateUnit(notingLabels().input(Label.secret(green))))
                  .isInstanceOf(PrivilegeException.class);
              c.instantiateUnit(notingLabels().input(Label.secret(red, blue)));
            })
            .input(Label.secret(blue))
            .declassify(blue)
            .grant(red, ADD));
    assertThat(seen).containsExactly(Label.secret(red, blue), Label.secret(red, blue));
  }

  @Test
  void aChildHasTheGrantsOfItsSpecAndNoneOfItsParents() {
    deploy(
        unit(c -> {
              c.instantiateUnit(
                  unit(child ->
                          seen.addAll(
                              List.of(child.holds(red, ADD), child.holds(red, DELEGATE_ADD))))
                      .grant(red, ADD));
              c.dropPrivilege(red, DELEGATE_ADD);
            })
            .grant(red, DELEGATE_ADD));
    assertThat(seen).containsExactly(true, false);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void descendantsOutliveTheirParentUntilTheHostUndeploysIt(boolean fails) {
    UnitHandle parent =
        deploy(
            unit(
                c -> {
                  c.instantiateUnit(
                      unit(
                          child -> child.subscribe(type("x"), e -> seen.add("child")),
                          child -> seen.add("child stopped")));
                  c.subscribeManaged(
                      type("end"),
                      managed(
                          i -> i.subscribe(type("x"), e -> seen.add("instance")),
                          (i, e, n) -> {},
                          i -> seen.add("instance stopped")));
                  c.subscribe(
                      type("end"),
                      e -> {
                        if (fails) {
                          throw new StackOverflowError();
                        }
                        c.stop();
                      });
                }));
    send("end");
    send("x");
    assertThat(parent.state())
        .isEqualTo(fails ? UnitHandle.State.FAILED : UnitHandle.State.STOPPED);
    assertThat(take(heard.failures)).hasSize(fails ? 1 : 0);
    parent.undeploy();
    send("x");
    assertThat(seen).containsExactly("child", "instance", "child stopped", "instance stopped");
    assertThat(parent.descendants()).isEmpty();
    assertThat(parent.counters().descendantsStarted()).isEqualTo(2);
    assertThat(parent.counters().deliveries()).isEqualTo(4);
  }

  @Test
  void nothingStartsInAFamilyThatIsBeingUndeployed() {
    deploy(unit(c -> {}, c -> c.instantiateUnit(unit(child -> seen.add("child"))))).undeploy();
    UnitHandle early = defcon.deployTrusted("early", unit(c -> seen.add("started")));
    early.undeploy();
    settle();
    assertThat(seen).isEmpty();
    assertThat(early.state()).isEqualTo(UnitHandle.State.STOPPED);
  }

  @Test
  void theHostsOutputLabelKeepsTheInputsSecrecyUnlessItDeclassifies() {
    deploy(
        notingLabels()
            .input(Label.secret(red, blue).plusIntegrity(red))
            .output(Label.secret(green).plusIntegrity(blue))
            .declassify(blue));
    assertThat(seen)
        .containsExactly(
            Label.secret(red, blue).plusIntegrity(red),
            Label.secret(red, green).plusIntegrity(blue));
  }

  @Test
  void aUnitCannotUseWhatIsTheHostsAlone() {
    deploy(
        unit(c -> {
              for (UnitSpec spec :
                  List.of(
                      notingLabels().declassify(red),
                      notingLabels().limits(Limits.defaults()),
                      notingLabels().essential())) {
                seen.add(catchThrowable(() -> c.instantiateUnit(spec)));
              }
            })
            .input(Label.secret(red)));
    assertThat(seen).hasSize(3).hasOnlyElementsOfType(IllegalArgumentException.class);
  }

  @Test
  void aPortReadsAndWritesAtItsOneLabel() {
    List<Event> lower = watch(Label.PUBLIC, Filter.any());
    List<Event> same = watch(Label.secret(red), Filter.any());
    send(
        Label.secret(red),
        e -> e.addPart(Label.endorsed(green), "p", 1).addSecretPart("q", 1, blue));
    assertThat(lower).isEmpty();
    assertThat(same.get(0).partNames()).containsExactly("p");
    assertThat(labelOf(same.get(0), "p")).isEqualTo(Label.secret(red));
  }

  @Test
  void anyUnitCanStartAnOfferedClass() {
    defcon.offer("monitor", Offered.class);
    deploy(unit(c -> c.instantiateUnit(UnitSpec.offered("monitor").config("pair", "BAC/AIG"))));
    assertThat(heard.lines).containsExactly("BAC/AIG");
    assertThat(heard.sources.get(0).name()).isEqualTo("unit/FamilyTest$Offered");
    assertThatThrownBy(() -> defcon.offer("monitor", Scripts.Plain.class))
        .hasMessageContaining("another name");
  }

  @Test
  void aClassThatCannotBeDeployedIsRefusedWithTheCure() {
    assertThatThrownBy(() -> defcon.deploy("u", notingLabels()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("deployTrusted");
    assertThatThrownBy(() -> defcon.deployTrusted("u", UnitSpec.of(NeedsArgument.class)))
        .hasMessageContaining("UnitSpec.config");
    assertThatThrownBy(() -> defcon.deployTrusted("u", UnitSpec.of(ManagedUnit.class)))
        .hasMessageContaining("concrete");
  }
}
