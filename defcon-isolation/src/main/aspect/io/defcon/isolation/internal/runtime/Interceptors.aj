package io.defcon.isolation.internal.runtime;

import java.io.PrintStream;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;

/**
 * Serves each unit its own version of what the JDK would share among all. There is advice here for
 * every member that the verdict file intercepts, and none of it proceeds to the original.
 */
public aspect Interceptors {
  pointcut outside(): !within(Interceptors);

  // Randomness

  double around(): (call(double Math.random()) || call(double StrictMath.random())) && outside() {
    return Services.random().nextDouble();
  }

  Random around(): call(Random.new()) && outside() {
    return new Random(Services.random().nextLong());
  }

  SplittableRandom around(): call(SplittableRandom.new()) && outside() {
    return new SplittableRandom(Services.random().nextLong());
  }

  void around(List<?> list): call(void Collections.shuffle(List)) && args(list) && outside() {
    Collections.shuffle(list, Services.random());
  }

  UUID around(): call(UUID UUID.randomUUID()) && outside() {
    return Services.randomUuid();
  }

  // Clocks

  pointcut now(): call(static * now()) && outside();

  pointcut nowIn(ZoneId zone): call(static * now(ZoneId)) && args(zone) && outside();

  long around(): call(long System.currentTimeMillis()) && outside() {
    return Services.now().toEpochMilli();
  }

  long around(): call(long System.nanoTime()) && outside() {
    return Services.nanoTime();
  }

  Clock around(): call(Clock Clock.systemUTC()) && outside() {
    return Services.clock(ZoneOffset.UTC);
  }

  Clock around(): call(Clock Clock.systemDefaultZone()) && outside() {
    return Services.clock();
  }

  Clock around(ZoneId zone): call(Clock Clock.system(ZoneId)) && args(zone) && outside() {
    return Services.clock(zone);
  }

  Instant around(): now() && call(Instant *(..)) {
    return Services.now();
  }

  LocalDate around(): now() && call(LocalDate *(..)) {
    return LocalDate.now(Services.clock());
  }

  LocalDate around(ZoneId zone): nowIn(zone) && call(LocalDate *(..)) {
    return LocalDate.now(Services.clock(zone));
  }

  LocalTime around(): now() && call(LocalTime *(..)) {
    return LocalTime.now(Services.clock());
  }

  LocalTime around(ZoneId zone): nowIn(zone) && call(LocalTime *(..)) {
    return LocalTime.now(Services.clock(zone));
  }

  LocalDateTime around(): now() && call(LocalDateTime *(..)) {
    return LocalDateTime.now(Services.clock());
  }

  LocalDateTime around(ZoneId zone): nowIn(zone) && call(LocalDateTime *(..)) {
    return LocalDateTime.now(Services.clock(zone));
  }

  OffsetDateTime around(): now() && call(OffsetDateTime *(..)) {
    return OffsetDateTime.now(Services.clock());
  }

  OffsetDateTime around(ZoneId zone): nowIn(zone) && call(OffsetDateTime *(..)) {
    return OffsetDateTime.now(Services.clock(zone));
  }

  ZonedDateTime around(): now() && call(ZonedDateTime *(..)) {
    return ZonedDateTime.now(Services.clock());
  }

  ZonedDateTime around(ZoneId zone): nowIn(zone) && call(ZonedDateTime *(..)) {
    return ZonedDateTime.now(Services.clock(zone));
  }

  Year around(): now() && call(Year *(..)) {
    return Year.now(Services.clock());
  }

  YearMonth around(): now() && call(YearMonth *(..)) {
    return YearMonth.now(Services.clock());
  }

  // Console

  PrintStream around(): (get(PrintStream System.out) || get(PrintStream System.err)) && outside() {
    return Services.console();
  }

  void around(Throwable thrown):
      call(void Throwable.printStackTrace()) && target(thrown) && outside() {
    thrown.printStackTrace(Services.console());
  }

  // Locks

  before(Object monitor): lock() && args(monitor) && outside() {
    Locks.check(monitor);
  }

  Throwable around(Throwable thrown, Throwable cause):
      call(Throwable Throwable.initCause(Throwable)) && target(thrown) && args(cause) && outside() {
    return Locks.initCause(thrown, cause);
  }
}
