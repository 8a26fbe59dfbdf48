package io.defcon.isolation.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.defcon.isolation.internal.runtime.ZoneNames;
import io.defcon.isolation.testing.SandboxTest;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A zone's name does not show whether anyone has asked for it in a parent locale. */
@org.junit.jupiter.api.Tag("slow")
class ZoneNamesTest extends SandboxTest {
  private static final String NAMES =
      """
      static int names(String tag, java.util.function.BiFunction<ZoneId, Locale, String> name) {
        return ZoneId.getAvailableZoneIds().stream().filter(id -> id.contains("/")).sorted()
            .map(id -> name.apply(ZoneId.of(id), Locale.forLanguageTag(tag))).toList().hashCode();
      }
      static ZonedDateTime summer(ZoneId zone) { return Instant.parse("2020-07-01T00:00:00Z").atZone(zone); }
      """;

  /**
   * Runs in a JVM of its own, since the JDK's cache lasts. Takes a jar, and whether to trust it.
   * With a third argument, the names are settled and then cleared before the jar runs.
   */
  public static void main(String[] arguments) throws Exception {
    ZoneNamesTest test = new ZoneNamesTest();
    Path jar = Path.of(arguments[0]);
    if (arguments.length > 2) {
      ZoneNames.settled(Locale.CANADA_FRENCH);
      clearNames();
    }
    System.out.println(
        Boolean.parseBoolean(arguments[1]) ? test.outside(jar, 1) : test.inside(jar, 1));
  }

  private static void clearNames() throws InterruptedException {
    CountDownLatch told = new CountDownLatch(1);
    Logger log = Logger.getLogger("io.defcon");
    log.setLevel(Level.INFO);
    log.setFilter(
        record -> {
          if (record.getMessage().contains("time zones")) {
            told.countDown();
          }
          return false;
        });
    assertThatThrownBy(() -> Arrays.fill(new long[Integer.MAX_VALUE / 2], 0))
        .isInstanceOf(OutOfMemoryError.class);
    assertThat(told.await(1, TimeUnit.MINUTES)).isTrue();
    log.setFilter(null);
  }

  private String look(String statements, String... how) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx256m",
                "-cp",
                System.getProperty("java.class.path"),
                ZoneNamesTest.class.getName(),
                jar(NAMES, statements).toString()));
    command.addAll(List.of(how));
    Process jvm =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    String said = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(said).containsPattern("\\d");
    return said;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "TimeZone.getTimeZone(zone).getDisplayName(true, TimeZone.LONG, locale)",
        "java.time.format.DateTimeFormatter.ofPattern(\"v vvvv\").withLocale(locale).format(summer(zone))"
      })
  void aNameIsTheSameWhetherOrNotItsParentWasAskedFor(String name) throws Exception {
    String names = "names(\"%s\", (zone, locale) -> " + name + ")";
    String child = "c.log(\"\" + " + names.formatted("fr-CA") + ");";
    String both = names.formatted("fr") + "; " + child;

    if (name.startsWith("TimeZone")
        || Runtime.version().feature() != 21) { // Its formatter has no such leak.
      assertThat(look(both, "true")).isNotEqualTo(look(child, "true"));
    }
    assertThat(look(both, "false")).isEqualTo(look(child, "false"));
  }

  @Test
  void namesThatTheCollectorClearsAreMadeUpAgainAndTheHostIsTold() throws Exception {
    String child =
        "c.log(\"\" + names(\"fr-CA\", (zone, locale) -> TimeZone.getTimeZone(zone).getDisplayName(true, TimeZone.LONG, locale)));";

    assertThat(look(child, "false", "cleared")).isEqualTo(look(child, "false"));
  }
}
