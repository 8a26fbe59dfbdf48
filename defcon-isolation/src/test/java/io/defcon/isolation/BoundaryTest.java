package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.Filter;
import io.defcon.Label;
import io.defcon.Unit;
import io.defcon.UnitContext;
import io.defcon.UnitSpec;
import io.defcon.host.Simulation;
import io.defcon.host.UnitException;
import io.defcon.isolation.testing.SandboxTest;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What may cross between a sandboxed unit and the host. */
public class BoundaryTest extends SandboxTest {
  private static final String SELF = BoundaryTest.class.getName();

  /** Shared. */
  public enum Side {
    BUY {
      @Override
      public int sign() {
        return 1;
      }
    },
    SELL;

    public int sign() {
      return -1;
    }
  }

  /** Shared. */
  public record Order(Side side, BigDecimal price) {
    public static final Order NONE = new Order(Side.BUY, BigDecimal.ZERO);

    public String describe() {
      return switch (side) {
        case BUY -> "buy at " + price;
        case SELL -> "sell at " + price;
      };
    }
  }

  /** Not fit to share. */
  public record Counting() {
    static int count;
  }

  /** Not fit to share. */
  public record Listing() {
    static final List<String> ALL = new ArrayList<>();
  }

  /** Not fit to share. */
  public record Reaching() {
    public synchronized String peek() {
      return System.getenv("HOME") + Math.random();
    }
  }

  /** Not fit to share. */
  public enum Stateful {
    ONE;

    public int count;
  }

  /** Not fit to share. */
  public record Tabled(HashMap<String, Long> sizes) {}

  /** The host's own unit. */
  public static class Hosts implements Unit {
    @Override
    public void start(UnitContext context) {
      context.log("host's unit");
    }
  }

  @Test
  void aSharedRecordCrossesInBothDirections() throws IOException {
    Path jar =
        jar(
            "",
            "var order = c.config(\"order\", "
                + SELF
                + ".Order.class);"
                + "c.publish(c.createEvent().addPart(\"order\", new "
                + SELF
                + ".Order("
                + SELF
                + ".Side.SELL, order.price()))); c.log(order.describe());");
    assertThat(violations(jar)).anyMatch(line -> line.contains("have the host share it"));
    List<Order> orders = new ArrayList<>();
    try (UnitJar loaded = Sandbox.builder().share(Order.class, Side.class).build().load(jar);
        Simulation simulation = simulation(0)) {
      simulation
          .openPort("desk", Label.PUBLIC)
          .subscribe(
              Filter.eq("order.side", Side.SELL), e -> orders.add(e.get("order", Order.class)));
      simulation.deploy(
          "unit",
          UnitSpec.of(loaded.unitClass("acme.Main"))
              .config("order", new Order(Side.BUY, BigDecimal.TEN)));
    }
    assertThat(orders).containsExactly(new Order(Side.SELL, BigDecimal.TEN));
    assertThat(lines).containsExactly("buy at 10");
  }

  @Test
  void aTypeThatCouldCarryDataOrReachOutsideCannotBeShared() {
    assertThatThrownBy(
            () ->
                Sandbox.builder()
                    .share(
                        Counting.class,
                        Listing.class,
                        Reaching.class,
                        Stateful.class,
                        Tabled.class,
                        Hosts.class,
                        Order.class)
                    .build())
        .isInstanceOf(UnitRejectedException.class)
        .hasMessageContainingAll(
            "field count",
            "field ALL",
            "field ONE",
            "Tabled: it takes or gives a HashMap",
            "System.getenv",
            "Math.random",
            "synchronized",
            "Hosts: only records",
            "BoundaryTest$Side");
  }

  @Test
  void aUnitsOwnRecordsAndEnumsAreNotValues() throws IOException {
    assertThat(
            inside(
                jar(
                    "record R(int x) {} enum E { A }",
                    """
        for (Object own : List.of(new R(1), E.A, List.of(E.A))) {
          try { c.createEvent().addPart("p", own); } catch (IllegalArgumentException e) { c.log(e.getMessage()); }
        }"""),
                1))
        .hasSize(3)
        .allMatch(line -> line.contains("a unit's code"));
  }

  @Test
  void theHostGetsACopyOfAnExceptionThatHoldsNoneOfTheUnitsObjects() throws IOException {
    inside(
        jar(
            "static int n; static class Own extends Exception { public String getMessage() { return \"asked \" + ++n; } }",
            "throw new IllegalStateException(\"outer\", new Own());"),
        1);
    Throwable failure = takeThrown();
    assertThat(failure).isInstanceOf(IllegalStateException.class).hasMessage("outer");
    assertThat(failure.getStackTrace()[0].getClassName()).isEqualTo("acme.Main");
    assertThat(failure.getCause())
        .isInstanceOf(UnitException.class)
        .hasMessage("acme.Main$Own: asked 1");
  }

  @Test
  void anExceptionThatResistsBeingReadIsStillReported() throws IOException {
    inside(
        jar(
            "static class Own extends Exception { public String getMessage() { throw new Error(); } public Throwable getCause() { return this; } }",
            "throw new Own();"),
        1);
    assertThat(takeThrown())
        .isInstanceOf(UnitException.class)
        .hasMessageContaining("acme.Main$Own");
  }

  @Test
  void aUnitStartsTheHostsClassesOnlyAsTheyAreOffered() throws IOException {
    Path jar = jar("", "c.instantiateUnit(UnitSpec.offered(\"service\"));");
    try (Simulation simulation = simulation(0)) {
      simulation.offer("service", Hosts.class);
      simulation.deploy("unit", UnitSpec.of(Sandbox.create().load(jar).unitClass("acme.Main")));
    }
    assertThat(lines).containsExactly("host's unit");

    Path sly =
        jar(
            "@SuppressWarnings(\"unchecked\") static Class<Unit> of(Object o) { return (Class<Unit>) o.getClass(); }",
            "c.instantiateUnit(UnitSpec.of(of(c)));");
    inside(sly, 1);
    assertThat(takeThrown()).hasMessageContaining("own jar");
    assertThat(denials).hasSize(1);
  }
}
