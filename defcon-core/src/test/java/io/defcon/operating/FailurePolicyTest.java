package io.defcon.operating;

import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.defcon.FailurePolicy;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Privilege;
import io.defcon.UnitSpec;
import io.defcon.host.UnitHandle;
import io.defcon.testing.RuntimeTest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailurePolicyTest extends RuntimeTest {
  private static final FailurePolicy RESTART =
      FailurePolicy.restart(Duration.ofSeconds(1), Duration.ofSeconds(4));

  private UnitSpec thrower() {
    return unit(
        c -> {
          seen.add(c.now().getEpochSecond());
          c.subscribe(
              type("x"),
              e -> {
                throw new IOException();
              });
        });
  }

  @Test
  void anExceptionFailsOnlyTheUnitThatIsToStop() {
    UnitHandle lenient = deploy(thrower().onFailure(FailurePolicy.goOn()));
    UnitHandle strict = deploy(thrower().onFailure(FailurePolicy.stop()));
    send("x");
    send("x");
    assertThat(List.of(lenient.state(), strict.state()))
        .containsExactly(UnitHandle.State.RUNNING, UnitHandle.State.FAILED);
    assertThat(take(heard.exceptions)).hasSize(2);
    assertThat(take(heard.failures)).hasSize(1);
  }

  @Test
  void theWaitDoublesToItsBoundAndStartsAfreshAfterAHealthySpell() {
    UnitHandle unit = deploy(thrower().onFailure(RESTART));
    for (int second : List.of(1, 3, 7, 11)) {
      send("x");
      simulation().advanceTo(Instant.ofEpochSecond(second));
    }
    simulation().advanceTo(Instant.ofEpochSecond(20));
    send("x");
    assertThat(defcon.deployments()).containsExactly(unit);
    simulation().advance(Duration.ofSeconds(9));
    assertThat(seen).containsExactly(0L, 1L, 3L, 7L, 11L, 21L);
    assertThat(take(heard.failures)).hasSize(5);
  }

  @Test
  void aRestartKeepsTheLabelsThatTheUnitFailedWith() {
    deploy(
        unit(c -> {
              seen.add(c.outputLabel());
              c.changeInOutLabel(LabelChange.ADD_SECRECY, red);
              throw new IOException();
            })
            .grant(red, Privilege.ADD)
            .onFailure(RESTART));
    simulation().advance(Duration.ofSeconds(1));
    assertThat(seen).containsExactly(Label.PUBLIC, Label.secret(red));
    assertThat(take(heard.failures)).hasSize(2);
  }

  @Test
  void aUnitThatStopsOrIsUndeployedOrReplacedWhileItWaitsIsNotRestarted() {
    deploy(
        unit(c -> {
              seen.add("once");
              c.stop();
            })
            .onFailure(RESTART));
    UnitHandle undeployed = deploy(thrower().onFailure(RESTART));
    UnitHandle replaced = deploy(thrower().onFailure(RESTART));
    send("x");
    undeployed.undeploy();
    replaced.replace(unit(c -> seen.add("new")));
    simulation().advance(Duration.ofMinutes(1));
    assertThat(seen).containsExactly("once", 0L, 0L, "new");
    assertThat(defcon.deployments()).containsExactly(replaced);
    assertThat(take(heard.failures)).hasSize(2);
  }

  @Test
  void aPolicyIsTheHostsAloneAndItsWaitsMustMakeSense() {
    deploy(unit(c -> c.instantiateUnit(thrower().onFailure(RESTART))));
    assertThat(take(heard.failures))
        .singleElement()
        .asString()
        .contains("onFailure are for the host");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FailurePolicy.restart(Duration.ZERO, Duration.ofSeconds(1)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> FailurePolicy.restart(Duration.ofSeconds(2), Duration.ofSeconds(1)));
  }
}
