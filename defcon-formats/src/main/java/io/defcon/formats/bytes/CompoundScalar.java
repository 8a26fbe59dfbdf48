package io.defcon.formats.bytes;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A scalar that travels as a fixed run of simpler ones. */
record CompoundScalar<T>(Class<T> type, Function<T, List<?>> split, Maker<T> maker) {

  interface Maker<T> {
    T make(ValueDecoder in) throws IOException;
  }

  /** The order is part of the wire format. */
  static final List<CompoundScalar<?>> ALL =
      List.of(
          new CompoundScalar<>(Character.class, v -> List.of((int) v), in -> (char) in.whole()),
          new CompoundScalar<>(Byte.class, v -> List.of((int) v), in -> (byte) in.whole()),
          new CompoundScalar<>(Short.class, v -> List.of((int) v), in -> (short) in.whole()),
          new CompoundScalar<>(
              Float.class,
              v -> List.of(Float.floatToRawIntBits(v)),
              in -> Float.intBitsToFloat(in.whole())),
          new CompoundScalar<>(
              BigDecimal.class,
              v -> List.of(v.unscaledValue(), v.scale()),
              in -> new BigDecimal(in.take(BigInteger.class), in.whole())),
          new CompoundScalar<>(
              UUID.class,
              v -> List.of(v.getMostSignificantBits(), v.getLeastSignificantBits()),
              in -> new UUID(in.take(Long.class), in.take(Long.class))),
          new CompoundScalar<>(
              Instant.class,
              v -> List.of(v.getEpochSecond(), v.getNano()),
              in -> Instant.ofEpochSecond(in.take(Long.class), in.whole())),
          new CompoundScalar<>(
              Duration.class,
              v -> List.of(v.toSeconds(), v.toNanosPart()),
              in -> Duration.ofSeconds(in.take(Long.class), in.whole())),
          new CompoundScalar<>(
              Period.class,
              v -> List.of(v.getYears(), v.getMonths(), v.getDays()),
              in -> Period.of(in.whole(), in.whole(), in.whole())),
          new CompoundScalar<>(
              LocalDate.class,
              v -> List.of(v.toEpochDay()),
              in -> LocalDate.ofEpochDay(in.take(Long.class))),
          new CompoundScalar<>(
              LocalTime.class,
              v -> List.of(v.toNanoOfDay()),
              in -> LocalTime.ofNanoOfDay(in.take(Long.class))),
          new CompoundScalar<>(
              LocalDateTime.class,
              v -> List.of(v.toLocalDate(), v.toLocalTime()),
              in -> LocalDateTime.of(in.take(LocalDate.class), in.take(LocalTime.class))),
          new CompoundScalar<>(
              ZoneOffset.class,
              v -> List.of(v.getTotalSeconds()),
              in -> ZoneOffset.ofTotalSeconds(in.whole())),
          new CompoundScalar<>(
              OffsetTime.class,
              v -> List.of(v.toLocalTime(), v.getOffset()),
              in -> OffsetTime.of(in.take(LocalTime.class), in.take(ZoneOffset.class))),
          new CompoundScalar<>(
              OffsetDateTime.class,
              v -> List.of(v.toLocalDateTime(), v.getOffset()),
              in -> OffsetDateTime.of(in.take(LocalDateTime.class), in.take(ZoneOffset.class))),
          new CompoundScalar<>(
              ZonedDateTime.class,
              v -> List.of(v.toLocalDateTime(), v.getOffset(), v.getZone().getId()),
              in ->
                  ZonedDateTime.ofInstant(
                      in.take(LocalDateTime.class),
                      in.take(ZoneOffset.class),
                      ZoneId.of(in.take(String.class)))),
          new CompoundScalar<>(Year.class, v -> List.of(v.getValue()), in -> Year.of(in.whole())),
          new CompoundScalar<>(
              YearMonth.class,
              v -> List.of(v.getYear(), v.getMonthValue()),
              in -> YearMonth.of(in.whole(), in.whole())),
          new CompoundScalar<>(
              MonthDay.class,
              v -> List.of(v.getMonthValue(), v.getDayOfMonth()),
              in -> MonthDay.of(in.whole(), in.whole())));

  private static final Map<Class<?>, Integer> NUMBERS =
      IntStream.range(0, ALL.size())
          .boxed()
          .collect(Collectors.toUnmodifiableMap(i -> ALL.get(i).type, i -> i));

  /** Its place in {@link #ALL}, or -1. */
  static int numberOf(Object value) {
    return NUMBERS.getOrDefault(value.getClass(), -1);
  }

  List<?> partsOf(Object value) {
    return split.apply(type.cast(value));
  }
}
