package io.defcon.isolation.internal.runtime;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.text.DecimalFormatSymbols;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Collections;
import java.util.Currency;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.Spliterator;
import java.util.SplittableRandom;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Serves each unit its own version of what the JDK would share among all. There is advice here for
 * every member that the verdict file intercepts. None of it proceeds: where the original is wanted
 * after a check, {@link CallGuards} calls it.
 */
public aspect Interceptors {
  pointcut outside(): !within(Interceptors);

  // Randomness

  double around(): (call(double Math.random()) || call(double StrictMath.random())) && outside() {
    return UnitServices.random().nextDouble();
  }

  Random around(): call(Random.new()) && outside() {
    return new Random(UnitServices.random().nextLong());
  }

  SplittableRandom around(): call(SplittableRandom.new()) && outside() {
    return new SplittableRandom(UnitServices.random().nextLong());
  }

  void around(List<?> list): call(void Collections.shuffle(List)) && args(list) && outside() {
    Collections.shuffle(list, UnitServices.random());
  }

  UUID around(): call(UUID UUID.randomUUID()) && outside() {
    return UnitServices.randomUuid();
  }

  // Clocks

  pointcut now(): call(static * now()) && outside();

  pointcut nowIn(ZoneId zone): call(static * now(ZoneId)) && args(zone) && outside();

  long around(): call(long System.currentTimeMillis()) && outside() {
    return UnitServices.now().toEpochMilli();
  }

  long around(): call(long System.nanoTime()) && outside() {
    return UnitServices.nanoTime();
  }

  Clock around(): call(Clock Clock.systemUTC()) && outside() {
    return UnitServices.clock(ZoneOffset.UTC);
  }

  Clock around(): call(Clock Clock.systemDefaultZone()) && outside() {
    return UnitServices.clock();
  }

  Clock around(ZoneId zone): call(Clock Clock.system(ZoneId)) && args(zone) && outside() {
    return UnitServices.clock(zone);
  }

  InstantSource around(): call(* InstantSource.system()) && outside() {
    return UnitServices.clock(ZoneOffset.UTC);
  }

  Instant around(): now() && call(Instant *(..)) {
    return UnitServices.now();
  }

  LocalDate around(): now() && call(LocalDate *(..)) {
    return LocalDate.now(UnitServices.clock());
  }

  LocalDate around(ZoneId zone): nowIn(zone) && call(LocalDate *(..)) {
    return LocalDate.now(UnitServices.clock(zone));
  }

  LocalTime around(): now() && call(LocalTime *(..)) {
    return LocalTime.now(UnitServices.clock());
  }

  LocalTime around(ZoneId zone): nowIn(zone) && call(LocalTime *(..)) {
    return LocalTime.now(UnitServices.clock(zone));
  }

  LocalDateTime around(): now() && call(LocalDateTime *(..)) {
    return LocalDateTime.now(UnitServices.clock());
  }

  LocalDateTime around(ZoneId zone): nowIn(zone) && call(LocalDateTime *(..)) {
    return LocalDateTime.now(UnitServices.clock(zone));
  }

  OffsetDateTime around(): now() && call(OffsetDateTime *(..)) {
    return OffsetDateTime.now(UnitServices.clock());
  }

  OffsetDateTime around(ZoneId zone): nowIn(zone) && call(OffsetDateTime *(..)) {
    return OffsetDateTime.now(UnitServices.clock(zone));
  }

  ZonedDateTime around(): now() && call(ZonedDateTime *(..)) {
    return ZonedDateTime.now(UnitServices.clock());
  }

  ZonedDateTime around(ZoneId zone): nowIn(zone) && call(ZonedDateTime *(..)) {
    return ZonedDateTime.now(UnitServices.clock(zone));
  }

  Year around(): now() && call(Year *(..)) {
    return Year.now(UnitServices.clock());
  }

  Year around(ZoneId zone): nowIn(zone) && call(Year *(..)) {
    return Year.now(UnitServices.clock(zone));
  }

  YearMonth around(): now() && call(YearMonth *(..)) {
    return YearMonth.now(UnitServices.clock());
  }

  YearMonth around(ZoneId zone): nowIn(zone) && call(YearMonth *(..)) {
    return YearMonth.now(UnitServices.clock(zone));
  }

  MonthDay around(): now() && call(MonthDay *(..)) {
    return MonthDay.now(UnitServices.clock());
  }

  MonthDay around(ZoneId zone): nowIn(zone) && call(MonthDay *(..)) {
    return MonthDay.now(UnitServices.clock(zone));
  }

  OffsetTime around(ZoneId zone): nowIn(zone) && call(OffsetTime *(..)) {
    return OffsetTime.now(UnitServices.clock(zone));
  }

  OffsetTime around(): now() && call(OffsetTime *(..)) {
    return OffsetTime.now(UnitServices.clock());
  }

  Date around(): call(Date.new()) && outside() {
    return new Date(UnitServices.now().toEpochMilli());
  }

  Calendar around(): call(* Calendar.getInstance()) && outside() {
    return Calendars.now();
  }

  Calendar around(TimeZone zone): call(* Calendar.getInstance(TimeZone)) && args(zone) && outside() {
    return Calendars.now(zone);
  }

  Calendar around(Locale locale): call(* Calendar.getInstance(Locale)) && args(locale) && outside() {
    return Calendars.now(locale);
  }

  Calendar around(TimeZone zone, Locale locale):
      call(* Calendar.getInstance(TimeZone, Locale)) && args(zone, locale) && outside() {
    return Calendars.now(zone, locale);
  }

  // Console and stack traces

  PrintStream around(): (get(PrintStream System.out) || get(PrintStream System.err)) && outside() {
    return UnitServices.console();
  }

  void around(Throwable thrown):
      call(void Throwable.printStackTrace()) && target(thrown) && outside() {
    UnitServices.console().print(StackTraces.describe(thrown));
  }

  void around(Throwable thrown, PrintStream out):
      call(void Throwable.printStackTrace(PrintStream)) && target(thrown) && args(out) && outside() {
    out.print(StackTraces.describe(thrown));
  }

  void around(Throwable thrown, PrintWriter out):
      call(void Throwable.printStackTrace(PrintWriter)) && target(thrown) && args(out) && outside() {
    out.print(StackTraces.describe(thrown));
  }

  StackTraceElement[] around(Throwable thrown):
      call(* Throwable.getStackTrace()) && target(thrown) && outside() {
    return StackTraces.of(thrown);
  }

  // Identity

  String around(String text): call(String String.intern()) && target(text) && outside() {
    return Identities.intern(text);
  }

  int around(Object object): call(int Object.hashCode()) && target(object) && outside() {
    return ObjectMethods.hash(object);
  }

  int around(Object object): call(int Objects.hashCode(Object)) && args(object) && outside() {
    return ObjectMethods.hashOrZero(object);
  }

  int around(Object object): call(int System.identityHashCode(Object)) && args(object) && outside() {
    return Identities.identityHash(object);
  }

  Locale around(String tag): call(Locale Locale.forLanguageTag(String)) && args(tag) && outside() {
    return CallGuards.locale(tag);
  }

  Currency around(String code): call(* Currency.getInstance(String)) && args(code) && outside() {
    return CallGuards.currency(code);
  }

  void around(DecimalFormatSymbols symbols, String code):
      call(* DecimalFormatSymbols.setInternationalCurrencySymbol(..)) && target(symbols) && args(code) && outside() {
    CallGuards.setCurrencyCode(symbols, code);
  }

  // Coders

  CharBuffer around(Charset charset, ByteBuffer bytes):
      call(* Charset.decode(..)) && target(charset) && args(bytes) && outside() {
    return Coders.decode(charset, bytes);
  }

  ByteBuffer around(Charset charset, CharBuffer text):
      call(* Charset.encode(CharBuffer)) && target(charset) && args(text) && outside() {
    return Coders.encode(charset, text);
  }

  ByteBuffer around(Charset charset, String text):
      call(* Charset.encode(String)) && target(charset) && args(text) && outside() {
    return Coders.encode(charset, CharBuffer.wrap(text));
  }

  // Calls that could run or allocate without bound

  Matcher around(Pattern pattern, CharSequence text):
      call(* Pattern.matcher(..)) && target(pattern) && args(text) && outside() {
    return CallGuards.matcher(pattern, text);
  }

  boolean around(String regex, CharSequence text):
      call(* Pattern.matches(..)) && args(regex, text) && outside() {
    return CallGuards.matcher(Pattern.compile(regex), text).matches();
  }

  String[] around(Pattern pattern, CharSequence text):
      call(* Pattern.split(CharSequence)) && target(pattern) && args(text) && outside() {
    return CallGuards.split(pattern, text, 0);
  }

  boolean around(String text, String regex):
      call(* String.matches(..)) && target(text) && args(regex) && outside() {
    return CallGuards.matcher(Pattern.compile(regex), text).matches();
  }

  String around(String text, String regex, String replacement):
      call(* String.replaceAll(..)) && target(text) && args(regex, replacement) && outside() {
    return CallGuards.matcher(Pattern.compile(regex), text).replaceAll(replacement);
  }

  String around(String text, String regex, String replacement):
      call(* String.replaceFirst(..)) && target(text) && args(regex, replacement) && outside() {
    return CallGuards.matcher(Pattern.compile(regex), text).replaceFirst(replacement);
  }

  String[] around(String text, String regex):
      call(* String.split(String)) && target(text) && args(regex) && outside() {
    return CallGuards.split(text, regex, 0);
  }

  String[] around(String text, String regex, int limit):
      call(* String.split(String, int)) && target(text) && args(regex, limit) && outside() {
    return CallGuards.split(text, regex, limit);
  }

  String around(String text, int count):
      call(* String.repeat(int)) && target(text) && args(count) && outside() {
    return CallGuards.repeat(text, count);
  }

  String around(String text, int spaces):
      call(* String.indent(int)) && target(text) && args(spaces) && outside() {
    return CallGuards.indent(text, spaces);
  }

  List around(int count, Object element):
      call(* Collections.nCopies(..)) && args(count, element) && outside() {
    return CallGuards.copies(count, element);
  }

  Object around(Class component, int[] dimensions):
      call(* java.lang.reflect.Array.newInstance(Class, int...)) && args(component, dimensions) && outside() {
    return CallGuards.newArray(component, dimensions);
  }

  BigInteger around(BigInteger base, int exponent):
      call(* BigInteger.pow(int)) && target(base) && args(exponent) && outside() {
    return CallGuards.pow(base, exponent);
  }

  BigInteger around(BigInteger number, int bits):
      call(* BigInteger.shiftLeft(int)) && target(number) && args(bits) && outside() {
    return CallGuards.shiftLeft(number, bits);
  }

  BigDecimal around(BigDecimal base, int exponent):
      call(* BigDecimal.pow(int)) && target(base) && args(exponent) && outside() {
    return CallGuards.pow(base, exponent);
  }

  BigDecimal around(BigDecimal number, int scale):
      call(* BigDecimal.setScale(int)) && target(number) && args(scale) && outside() {
    return CallGuards.setScale(number, scale, RoundingMode.UNNECESSARY);
  }

  BigDecimal around(BigDecimal number, int scale, RoundingMode rounding):
      call(* BigDecimal.setScale(int, RoundingMode)) && target(number) && args(scale, rounding)
          && outside() {
    return CallGuards.setScale(number, scale, rounding);
  }

  BigInteger around(BigDecimal number):
      call(* BigDecimal.toBigInteger()) && target(number) && outside() {
    return CallGuards.toBigInteger(number);
  }

  String around(BigDecimal number):
      call(* BigDecimal.toPlainString()) && target(number) && outside() {
    return CallGuards.toPlainString(number);
  }

  // Streams

  IntStream around(int from, int to): call(* IntStream.range(..)) && args(from, to) && outside() {
    return StoppableStreams.range(from, to, false);
  }

  IntStream around(int from, int to):
      call(* IntStream.rangeClosed(..)) && args(from, to) && outside() {
    return StoppableStreams.range(from, to, true);
  }

  LongStream around(long from, long to):
      call(* LongStream.range(..)) && args(from, to) && outside() {
    return StoppableStreams.range(from, to, false);
  }

  LongStream around(long from, long to):
      call(* LongStream.rangeClosed(..)) && args(from, to) && outside() {
    return StoppableStreams.range(from, to, true);
  }

  Stream around(Spliterator source):
      call(* StreamSupport.stream(*, boolean)) && args(source, *) && outside() {
    return StoppableStreams.stream(source);
  }

  Stream around(Supplier source, int traits):
      call(* StreamSupport.stream(*, int, boolean)) && args(source, traits, *) && outside() {
    return StoppableStreams.stream(source, traits);
  }

  IntStream around(Spliterator.OfInt source):
      call(* StreamSupport.intStream(*, boolean)) && args(source, *) && outside() {
    return StoppableStreams.intStream(source);
  }

  IntStream around(Supplier source, int traits):
      call(* StreamSupport.intStream(*, int, boolean)) && args(source, traits, *) && outside() {
    return StoppableStreams.intStream(source, traits);
  }

  LongStream around(Spliterator.OfLong source):
      call(* StreamSupport.longStream(*, boolean)) && args(source, *) && outside() {
    return StoppableStreams.longStream(source);
  }

  LongStream around(Supplier source, int traits):
      call(* StreamSupport.longStream(*, int, boolean)) && args(source, traits, *) && outside() {
    return StoppableStreams.longStream(source, traits);
  }

  DoubleStream around(Spliterator.OfDouble source):
      call(* StreamSupport.doubleStream(*, boolean)) && args(source, *) && outside() {
    return StoppableStreams.doubleStream(source);
  }

  DoubleStream around(Supplier source, int traits):
      call(* StreamSupport.doubleStream(*, int, boolean)) && args(source, traits, *) && outside() {
    return StoppableStreams.doubleStream(source, traits);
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
