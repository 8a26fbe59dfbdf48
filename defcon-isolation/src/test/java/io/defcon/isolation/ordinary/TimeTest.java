package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class TimeTest extends Feature {
  @Test
  void zonesAndFormattersWork() throws Exception {
    assertUnchanged(
        "",
        """
        ZonedDateTime open = Instant.parse("2013-11-03T05:30:00Z").atZone(ZoneId.of("America/New_York"));
        say(open, open.plusHours(1), open.withZoneSameInstant(ZoneOffset.ofHoursMinutes(5, 30)), open.getZone().getRules().nextTransition(open.toInstant()));
        for (var format : List.of(java.time.format.DateTimeFormatter.ISO_DATE_TIME, java.time.format.DateTimeFormatter.RFC_1123_DATE_TIME,
            java.time.format.DateTimeFormatter.ofPattern("EEEE d MMMM yyyy HH:mm zzzz", Locale.FRANCE),
            java.time.format.DateTimeFormatter.ofLocalizedDateTime(java.time.format.FormatStyle.MEDIUM).withLocale(Locale.US))) {
          say(open.format(format), LocalDate.parse(open.format(format), format));
        }
        LocalDate day = open.toLocalDate();
        say(day.with(java.time.temporal.TemporalAdjusters.lastDayOfMonth()), java.time.temporal.ChronoUnit.DAYS.between(LocalDate.EPOCH, day), day.get(java.time.temporal.IsoFields.WEEK_OF_WEEK_BASED_YEAR));
        say(Duration.parse("PT90S").multipliedBy(2), Period.between(LocalDate.EPOCH, day), YearMonth.from(day).lengthOfMonth(), tried(() -> LocalDate.of(2013, 2, 30)));
        say(LocalDate.now(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC)), java.util.concurrent.TimeUnit.HOURS.toMillis(1));
        """);
  }
}
