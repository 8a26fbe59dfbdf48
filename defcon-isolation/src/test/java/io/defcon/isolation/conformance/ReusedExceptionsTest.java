package io.defcon.isolation.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.isolation.testing.SandboxTest;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether an instruction has thrown often must not show in what it throws next. */
class ReusedExceptionsTest extends SandboxTest {
  private static final String MEMBERS =
      """
      static int zero; static String none; static Object text = "x"; static Object[] numbers = new Integer[1];
      static Object sink;
      static void hot() { %1$s }
      static void cold() { %1$s }
      static void often(UnitContext c) {
        for (int i = 0; i < 2_000; i++) {
          try { hot(); } catch (RuntimeException e) {
            if (e.getMessage() == null || e.getMessage().startsWith("The details")) { compare(c); return; }
          }
        }
        c.schedule(Duration.ofMillis(1), () -> often(c));
      }
      static void compare(UnitContext c) {
        for (Runnable site : List.<Runnable>of(Main::hot, Main::cold)) {
          c.log(look(site)
              + look(() -> java.time.format.DateTimeFormatter.ISO_DATE.parse("2013-10-08", parsed -> { site.run(); return 1; }))
              + look(() -> java.util.stream.Stream.of().onClose(() -> { throw new IllegalStateException(); }).onClose(site).close()));
        }
      }
      static String look(Runnable site) {
        try { site.run(); return ""; } catch (Throwable e) {
          return e + " " + e.getCause() + List.of(e.getSuppressed()) + (e.getStackTrace().length > 0);
        }
      }
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sink = 1 / zero;",
        "sink = none.length();",
        "sink = numbers[zero + 1];",
        "sink = (Integer) text;",
        "numbers[0] = text;"
      })
  void aHotInstructionLooksLikeAColdOneAndTheHostIsToldOnce(String statement) throws Exception {
    Path jar = jar(MEMBERS.formatted(statement), "often(c);");

    List<String> outside = outside(jar, 1);
    assertThat(outside).hasSize(2).doesNotHaveDuplicates();

    List<String> inside = inside(jar, 2);
    assertThat(inside).hasSize(4).containsOnly(inside.get(0));
    assertThat(inside.get(0)).contains("DateTimeParseException", "IllegalStateException");
    assertThat(denials).singleElement().asString().contains("-XX:-OmitStackTraceInFastThrow");
  }

  @Test
  void whatAUnitSaysItselfIsNeverLeftOut() throws Exception {
    Path jar =
        jar(
            MEMBERS.formatted("sink = 1 / zero;"),
            """
            often(c);
            c.schedule(Duration.ofSeconds(9), () -> c.log(look(() -> Objects.requireNonNull(none, "the price"))));""");
    assertThat(inside(jar, 1)).hasSize(3).last().asString().contains("Exception: the price");
  }

  @Test
  void aUnitCannotMakeOneUp() throws Exception {
    Path jar =
        jar(
            "static int zero;",
            """
            var fake = new NullPointerException();
            fake.setStackTrace(new StackTraceElement[0]);
            try { throw fake; } catch (RuntimeException e) { c.log((e == fake) + " " + e.getStackTrace().length); }
            try { zero /= zero; } catch (RuntimeException e) { c.log(e.getMessage()); }""");
    assertThat(inside(jar, 1)).containsExactly("true 0", "/ by zero");
    assertThat(denials).isEmpty();
  }
}
