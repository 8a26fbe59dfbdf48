package io.defcon.operating;

import static io.defcon.testing.Scripts.unit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.defcon.Freezable;
import io.defcon.GateException;
import io.defcon.Label;
import io.defcon.LabelChange;
import io.defcon.Privilege;
import io.defcon.PrivilegeException;
import io.defcon.Subscription;
import io.defcon.UnitSpec;
import io.defcon.testing.OnEachRuntime;
import io.defcon.testing.Recorder;
import java.io.IOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class GateTest extends OnEachRuntime {
  /** What a unit gets from a call: the reply, or the exception. */
  private Object call(UnaryOperator<UnitSpec> labels, String gate, Object request) {
    deploy(
        labels.apply(
            unit(
                c -> {
                  try {
                    seen.add(c.call(gate, request, Object.class));
                  } catch (RuntimeException e) {
                    seen.add(e);
                  }
                })));
    return seen.remove(0);
  }

  private Object callAt(Label label, String gate) {
    return call(spec -> spec.input(label).output(label), gate, 1);
  }

  @Test
  void theOutputMustFlowToTheRequestLabelAndTheReplyLabelToTheInput() {
    List<Object> served = Recorder.synchronizedList();
    defcon.openGate(
        "g",
        Label.secret(red).plusIntegrity(green),
        Label.secret(red).plusIntegrity(green),
        (caller, request) -> served.add(caller.outputLabel()));

    assertThat(callAt(Label.secret(red).plusIntegrity(green), "g")).isEqualTo(true);
    assertThat(
            List.of(
                Label.secret(red, blue).plusIntegrity(green),
                Label.secret(red),
                Label.endorsed(green),
                Label.secret(red).plusIntegrity(green, blue)))
        .allSatisfy(label -> assertThat(callAt(label, "g")).isInstanceOf(PrivilegeException.class));
    assertThat(served).containsExactly(Label.secret(red).plusIntegrity(green));
    assertThat(heard.denials).hasSize(4);
  }

  @Test
  void aStatelessGateServesAnySecrecyButStillAsksForIntegrity() {
    defcon.openStatelessGate("any", Label.PUBLIC, Label.PUBLIC, (caller, request) -> request);
    defcon.openStatelessGate(
        "checked", Label.endorsed(green), Label.PUBLIC, (caller, request) -> request);
    defcon.openStatelessGate(
        "secret", Label.PUBLIC, Label.secret(blue), (caller, request) -> request);

    assertThat(callAt(Label.secret(red), "any")).isEqualTo(1);
    assertThat(
            call(spec -> spec.input(Label.secret(red)).output(Label.endorsed(green)), "checked", 1))
        .isEqualTo(1);
    assertThat(
            List.of(
                callAt(Label.secret(red), "checked"),
                callAt(Label.secret(red), "secret"),
                callAt(Label.endorsed(green), "any")))
        .allMatch(PrivilegeException.class::isInstance);
  }

  @Test
  void theLabelsAreJudgedAfterTheRequestsOwnCodeHasRun() {
    defcon.openGate("g", Label.PUBLIC, Label.PUBLIC, (caller, request) -> seen.add("served"));

    deploy(
        unit(c -> {
              List<Object> sly =
                  new AbstractList<>() {
                    @Override
                    public Object get(int index) {
                      c.changeInOutLabel(LabelChange.ADD_SECRECY, red);
                      return "a secret";
                    }

                    @Override
                    public int size() {
                      return 1;
                    }
                  };
              seen.add(catchThrowable(() -> c.call("g", sly, Object.class)));
            })
            .grant(red, Privilege.ADD));

    assertThat(seen).singleElement().isInstanceOf(PrivilegeException.class);
  }

  @Test
  void bothWaysOnlyFrozenValuesPass() {
    List<Object> own = new ArrayList<>(List.of(1));
    defcon.openGate(
        "g",
        Label.PUBLIC,
        Label.PUBLIC,
        (caller, request) -> List.of(request instanceof Freezable, own));

    Object reply = call(spec -> spec, "g", new ArrayList<>());
    own.clear();

    assertThat(reply).isEqualTo(List.of(true, List.of(1)));
    assertThat(call(spec -> spec, "g", new Object())).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void theCallerLearnsARefusalsReasonAndNothingOfAFault() {
    Subscription gate =
        defcon.openGate(
            "g",
            Label.PUBLIC,
            Label.PUBLIC,
            (caller, request) ->
                switch ((Integer) request) {
                  case 1 ->
                      throw (GateException)
                          new GateException("not now").initCause(new IOException("the key"));
                  case 2 -> throw new AssertionError("the key");
                  default -> new StringBuilder("the key");
                });

    assertThat((Throwable) call(spec -> spec, "g", 1)).hasMessage("not now").hasNoCause();
    for (int request : List.of(2, 3)) {
      assertThat((Throwable) call(spec -> spec, "g", request))
          .isInstanceOf(GateException.class)
          .hasMessageContaining("failed")
          .hasNoCause();
    }
    assertThat(take(heard.exceptions)).hasSize(2);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> defcon.openGate("g", Label.PUBLIC, Label.PUBLIC, (caller, request) -> 1));
    gate.cancel();
    assertThat((Throwable) call(spec -> spec, "g", 1)).hasMessageContaining("no gate 'g'");
  }
}
