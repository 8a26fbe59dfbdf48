package io.defcon.operating;

import static io.defcon.testing.Scripts.pull;
import static io.defcon.testing.Scripts.type;
import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Privilege;
import io.defcon.UnitSpec;
import io.defcon.host.Port;
import io.defcon.host.UnitHandle;
import io.defcon.testing.OnEachRuntime;
import io.defcon.testing.Scripts;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a replacement's start throws, the old version goes on. */
class FailedReplaceTest extends OnEachRuntime {
  private static final Filter NUMBERS = Filter.exists("n");

  private static UnitSpec broken(boolean pulls, Scripts.Start first) {
    Scripts.Start start =
        c -> {
          first.run(c);
          throw new IOException();
        };
    return pulls ? pull(start, c -> c.getEvent()) : unit(start);
  }

  private void failToReplace(UnitHandle unit, UnitSpec spec) {
    assertThatIllegalStateException()
        .isThrownBy(() -> unit.replace(spec))
        .withMessageContaining("the old one goes on")
        .withCauseInstanceOf(IOException.class);
    assertThat(take(heard.failures)).hasSize(1);
    assertThat(unit.state()).isEqualTo(UnitHandle.State.RUNNING);
    assertThat(unit.failure()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void underLoadItMissesNothingAndKeepsItsCount(boolean oldPulls, boolean newPulls)
      throws Exception {
    Scripts.Start counts =
        c -> {
          long[] count = {c.handedOver(Long.class).orElse(0L)};
          c.subscribe(
              NUMBERS,
              e -> {
                seen.add(e.getLong("n") - count[0]++);
                if (oldPulls) {
                  c.handOver(count[0]);
                }
              });
        };
    UnitHandle unit = deploy(oldPulls ? pull(counts, c -> c.getEvent()) : unit(counts));
    Port port = defcon.openPort("feed", Label.PUBLIC);
    CompletableFuture<Void> feed =
        CompletableFuture.runAsync(
            () ->
                IntStream.range(0, 5_000)
                    .forEach(n -> port.publish(port.createEvent().addPart("n", n))));
    for (int n = 0; n < 10; n++) {
      failToReplace(
          unit,
          broken(
              newPulls,
              c -> {
                c.subscribe(NUMBERS, e -> seen.add("new"));
                c.handOver(-1L);
              }));
    }
    feed.get();
    settle();
    assertThat(seen).hasSize(5_000).containsOnly(0L);
    assertThat(defcon.deployments()).containsExactly(unit);
  }

  @Test
  void itKeepsItsTimersAndItsPrivilegesAndGainsNone() {
    UnitHandle unit =
        deploy(
            unit(c -> {
                  c.schedule(Duration.ofMillis(workers == 0 ? 1 : 100), () -> seen.add("timer"));
                  c.subscribe(
                      type("x"),
                      e ->
                          seen.add(
                              List.of(c.holds(red, Privilege.ADD), c.holds(blue, Privilege.ADD))));
                })
                .grant(red, Privilege.ADD));
    failToReplace(
        unit, broken(false, c -> c.dropPrivilege(red, Privilege.ADD)).grant(blue, Privilege.ADD));
    send("x");
    if (workers == 0) {
      simulation().advance(Duration.ofMillis(1));
    }
    until(() -> seen.size() == 2);
    unit.replace(unit(c -> seen.add(c.holds(blue, Privilege.ADD))).grant(blue, Privilege.ADD));
    assertThat(seen).containsExactlyInAnyOrder("timer", List.of(true, false), true);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLabelChangeStandsUnlessTheUnitCouldHaveUndoneIt(boolean oldPulls) {
    Scripts.Start reads = c -> c.subscribe(NUMBERS, e -> seen.add(e.getLong("n")));
    UnitHandle unit =
        deploy(
            (oldPulls ? pull(reads, c -> c.getEvent()) : unit(reads))
                .input(Label.endorsed(green))
                .output(Label.endorsed(green))
                .grant(red, Privilege.ADD)
                .grant(green, Privilege.REMOVE));
    failToReplace(
        unit,
        broken(
            false,
            c -> {
              c.changeInOutLabel(LabelChange.ADD_SECRECY, c.createTag("own"));
              c.changeInOutLabel(LabelChange.ADD_SECRECY, red);
              c.changeInOutLabel(LabelChange.REMOVE_INTEGRITY, green);
            }));
    send(Label.secret(red), event -> event.addPart("n", 1));
    assertThat(List.of(unit.inputLabel(), unit.outputLabel())).containsOnly(Label.secret(red));
    assertThat(seen).containsExactly(1L);
  }

  @Test
  void aUnitThatWasDownForGoodStaysDown() {
    UnitHandle unit = deploy(broken(false, c -> {}));
    unit.replace(broken(false, c -> {}));
    assertThat(unit.state()).isEqualTo(UnitHandle.State.FAILED);
    assertThat(take(heard.failures)).hasSize(2);
    assertThat(defcon.deployments()).isEmpty();
  }
}
