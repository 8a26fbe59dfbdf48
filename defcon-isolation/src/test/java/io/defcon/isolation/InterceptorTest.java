package io.defcon.isolation;

import static org.assertj.core.api.Assertions.assertThat;

import io.defcon.Unit;
import io.defcon.UnitSpec;
import io.defcon.host.Defcon;
import io.defcon.host.Listener;
import io.defcon.host.Simulation;
import io.defcon.host.UnitInfo;
import io.defcon.isolation.testing.SandboxTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class InterceptorTest extends SandboxTest {
  @Test
  void everySourceOfRandomnessFollowsTheSeedAndDiffersBetweenInstances() throws IOException {
    UnitSpec spec =
        UnitSpec.of(
            Sandbox.create()
                .load(
                    jar(
                        "",
                        """
        DoubleSupplier byReference = Math::random;
        Supplier<Random> byConstructor = Random::new;
        List<Integer> deck = IntStream.range(0, 30).boxed().collect(Collectors.toList());
        Collections.shuffle(deck);
        for (Object drawn : List.of(Math.random(), StrictMath.random(), byReference.getAsDouble(), new Random().nextLong(),
            byConstructor.get().nextLong(), new SplittableRandom().nextLong(), UUID.randomUUID(), deck)) {
          c.log(drawn.toString());
        }"""))
                .unitClass("acme.Main"));
    List<String> drawn = run(1, spec, 2, false);
    assertThat(drawn)
        .hasSize(16)
        .doesNotHaveDuplicates()
        .isEqualTo(run(1, spec, 2, false))
        .doesNotContainAnyElementsOf(run(2, spec, 2, false));
    assertThat(UUID.fromString(drawn.get(6))).matches(id -> id.version() == 4 && id.variant() == 2);
  }

  @Test
  void everyClockIsTheUnits() throws IOException {
    Path jar =
        jar(
            "",
            """
        long before = System.nanoTime();
        Clock kept = Clock.systemUTC();
        c.schedule(Duration.ofSeconds(5), () -> {
          ZoneId utc = ZoneOffset.UTC;
          ZoneId here = ZoneId.systemDefault();
          Supplier<Instant> byReference = Instant::now;
          c.log(System.nanoTime() - before + "");
          for (Instant now : List.of(Instant.now(), byReference.get(), Instant.ofEpochMilli(System.currentTimeMillis()), kept.instant(),
              Clock.systemDefaultZone().instant(), Clock.system(utc).instant(), ZonedDateTime.now().toInstant(), ZonedDateTime.now(utc).toInstant(),
              OffsetDateTime.now().toInstant(), OffsetDateTime.now(utc).toInstant(), LocalDateTime.now().atZone(here).toInstant(),
              LocalDateTime.now(utc).atZone(utc).toInstant(), LocalDate.now().atTime(LocalTime.now()).atZone(here).toInstant(),
              LocalDate.now(utc).atTime(LocalTime.now(utc)).atZone(utc).toInstant())) {
            c.log(now.toString());
          }
          c.log(Year.now() + " " + YearMonth.now());
        });""");
    List<String> logged = inside(jar, 1);
    assertThat(logged).startsWith("5000000000").endsWith("2013 2013-10");
    assertThat(logged.subList(1, logged.size() - 1))
        .hasSize(14)
        .containsOnly(START.plusSeconds(5).toString());
  }

  @Test
  void whatAUnitPrintsGoesToTheHostsListenerAndNotToTheConsole() throws IOException {
    Path jar =
        jar(
            "static class Own extends Exception {}",
            """
        System.out.println("caf\\u00e9");
        System.err.printf("%d%n", 2);
        List.of("three").forEach(System.out::println);
        Own own = new Own();
        own.printStackTrace();
        Runnable bound = own::printStackTrace;
        bound.run();
        Consumer<Own> unbound = Own::printStackTrace;
        unbound.accept(own);
        System.out.print("unfinished");""");
    ByteArrayOutputStream console = new ByteArrayOutputStream();
    PrintStream out = System.out;
    PrintStream err = System.err;
    System.setOut(new PrintStream(console));
    System.setErr(System.out);
    try {
      assertThat(inside(jar, 1).stream().filter(line -> !line.startsWith("\tat ")))
          .containsExactly(
              "caf\u00e9",
              "2",
              "three",
              "acme.Main$Own",
              "acme.Main$Own",
              "acme.Main$Own",
              "unfinished");
    } finally {
      System.setOut(out);
      System.setErr(err);
    }
    assertThat(console.size()).isZero();
  }

  @Test
  void lockingWhatUnitsCanShareIsDeniedEvenIfTheUnitSwallowsTheException() throws Exception {
    Path jar =
        jar(
            "",
            """
        for (Object shared : List.of("s", 1, 1L, true, 'c', BigDecimal.ONE, Instant.EPOCH, DayOfWeek.MONDAY, String.class, Unit.class,
            c.createTag("t"), Label.PUBLIC, Privilege.ADD, new FreezableList<>(), c.createEvent().addPart("p", 1).readPart("p").get(0))) {
          try { synchronized (shared) { c.log("locked"); } } catch (SecurityException e) { }
        }""");
    assertThat(outside(jar, 1)).hasSize(15);
    assertThat(inside(jar, 1)).isEmpty();
    assertThat(denials).hasSize(15).allMatch(reason -> reason.contains("new Object()"));
  }

  @Test
  void lockingItsOwnObjectsWorksButTakesNoMonitor() throws Exception {
    Path jar =
        jar(
            "static class Own implements NeverShared {} static synchronized void f(UnitContext c) { c.log(\"method\"); }",
            """
        f(c);
        for (Object own : List.of(this, Main.class, new Object(), new Own(), new ArrayList<>(), new int[0])) {
          synchronized (own) { c.log("block"); }
        }""");
    Class<? extends Unit> type = Sandbox.create().load(jar).unitClass("acme.Main");
    List<Boolean> held = new ArrayList<>();
    Listener listener =
        new Listener() {
          @Override
          public void onLog(UnitInfo unit, String line) {
            held.add(Thread.holdsLock(type));
          }
        };
    try (Simulation simulation = Defcon.builder().listener(listener).buildSimulation(START)) {
      simulation.deploy("unit", UnitSpec.of(type));
    }
    assertThat(held).hasSize(7).containsOnly(false);
  }

  @Test
  void anExceptionThatTheJvmMayShareTakesNoCause() throws IOException {
    Path jar =
        jar(
            "",
            """
            c.log(new Error().initCause(new Error("ordinary")).getCause().getMessage());
            Error likeTheJvms = new Error();
            likeTheJvms.setStackTrace(new StackTraceElement[0]);
            try { likeTheJvms.initCause(new Error()); } catch (IllegalStateException e) { c.log("refused"); }""");
    assertThat(inside(jar, 1)).containsExactly("ordinary", "refused");
  }

  @Test
  void theOldDateClassesReadTheUnitsClock() throws IOException {
    Path jar =
        jar(
            "",
            """
            TimeZone zone = TimeZone.getTimeZone("Asia/Tokyo");
            for (Calendar now : List.of(Calendar.getInstance(), Calendar.getInstance(zone), Calendar.getInstance(Locale.UK), Calendar.getInstance(zone, Locale.UK))) {
              c.log(now.toInstant().toString());
            }
            c.log(new Date().toInstant().toString());
            c.log(InstantSource.system().instant().toString());""");
    assertThat(inside(jar, 1)).hasSize(6).containsOnly(START.toString());
  }

  @Test
  void aStackTraceEndsAtTheUnitsOutermostFrame() throws Exception {
    Path jar =
        jar(
            "",
            "for (StackTraceElement frame : new Error().getStackTrace()) { c.log(frame.getClassName()); }");
    assertThat(outside(jar, 1)).contains(getClass().getName());
    assertThat(inside(jar, 1)).containsExactly("acme.Main");
  }

  @Test
  void noCurrencyKeepsTheStringOfWhoeverAskedFirst() throws IOException {
    Path jar =
        jar(
            "",
            """
            String direct = new String("MNT");
            String bySymbols = new String("PYG");
            var symbols = new java.text.DecimalFormatSymbols();
            symbols.setInternationalCurrencySymbol(bySymbols);
            String kept = symbols.getCurrency().getCurrencyCode();
            c.log((Currency.getInstance(direct).getCurrencyCode() == direct) + " " + (kept == bySymbols) + " " + (kept == symbols.getInternationalCurrencySymbol()));""");
    assertThat(inside(jar, 2)).containsExactly("false false false", "false false false");
  }

  @Test
  void aLocaleThatTheJdkWouldTakeForTheRootIsDenied() throws IOException {
    assertThat(
            inside(
                jar(
                    "",
                    "c.log(\"\" + Locale.forLanguageTag(\"und\").equals(Locale.ROOT)); Locale.forLanguageTag(\"und-u-rg-uszzzz\");"),
                1))
        .containsExactly("true");
    assertThat(takeThrown()).isInstanceOf(SecurityException.class);
    assertThat(denials).hasSize(1);
  }
}
