package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.GateException;
import io.defcon.Label;
import io.defcon.UnitSpec;
import io.defcon.host.Simulation;
import io.defcon.host.UnitHandle;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ContextsTest extends SandboxTest {
  private UnitSpec spec(String type, String members, String start) throws IOException {
    try (UnitJar loaded = Sandbox.create().load(jar(members, start))) {
      return UnitSpec.of(loaded.unitClass(type));
    }
  }

  @Test
  void aRollbackRenewsTheStatics() throws IOException {
    UnitSpec spec =
        spec(
            "acme.Main$Kept",
            """
            public static class Kept implements StatefulUnit {
              static int starts;
              public void start(UnitContext c) { c.log(++starts + " " + c.handedOver(List.class)); }
              public Object snapshot() { return new ArrayList<>(List.of(starts)); }
            }""",
            "");
    try (Simulation simulation = simulation(0)) {
      UnitHandle unit = simulation.deploy("unit", spec);
      unit.rollback(unit.snapshot());
    }

    assertThat(lines).containsExactly("1 Optional.empty", "1 Optional[[1]]");
  }

  @Test
  void soDoesEachFreshInstance() throws IOException {
    Path jar =
        jar(
            """
            public static class Session implements ManagedUnit {
              static int events;
              public void start(UnitContext c) { }
              public void onEvent(Event e) { System.out.println(++events); }
            }""",
            """
            c.subscribeManaged(Filter.any(), SubscriptionOptions.defaults().freshInstances(), UnitSpec.of(Session.class));
            c.publish(c.createEvent().addPart("p", 1));
            c.publish(c.createEvent().addPart("p", 2));""");

    assertThat(inside(jar, 1)).containsExactly("1", "1");
  }

  @Test
  void aGatesExceptionShowsNoFrameOfItsCode() throws IOException {
    UnitSpec spec =
        spec(
            "acme.Main",
            "",
            "try { c.call(\"g\", 1, Object.class); } catch (GateException e) { c.log(e + Arrays.toString(e.getStackTrace())); }");
    try (Simulation simulation = simulation(0)) {
      simulation.openGate(
          "g",
          Label.PUBLIC,
          Label.PUBLIC,
          (caller, request) -> {
            throw new GateException("no");
          });
      simulation.deploy("unit", spec);
    }

    assertThat(lines)
        .singleElement()
        .asString()
        .contains("GateException: no")
        .doesNotContain("ContextsTest");
  }

  @Test
  void aGateThatRunsOutOfStackFailsItsCallerWhateverThatCatches() throws IOException {
    UnitSpec spec =
        spec(
            "acme.Main",
            "",
            "try { c.call(\"g\", 1, Object.class); } catch (Throwable e) { } c.log(\"went on\");");
    try (Simulation simulation = simulation(0)) {
      simulation.openGate(
          "g",
          Label.PUBLIC,
          Label.PUBLIC,
          (caller, request) -> {
            throw new StackOverflowError();
          });
      UnitHandle unit = simulation.deploy("unit", spec);
      simulation.run();

      assertThat(unit.state()).isEqualTo(UnitHandle.State.FAILED);
    }
    assertThat(lines).isEmpty();
    thrown.clear();
  }
}
