package io.defcon.isolation.ordinary;

import org.junit.jupiter.api.Test;

class FormattingTest extends Feature {
  @Test
  void formatWorksWithAndWithoutALocale() throws Exception {
    assertUnchanged(
        "",
        """
        say(String.format("%,10.2f|%-5s|%08x|%b|%e|%n", 12345.678, "ab", 255, null, 0.00012), String.format(Locale.GERMANY, "%,.2f", new BigDecimal("1234.5")));
        say(String.format(Locale.FRANCE, "%tB %<te", LocalDate.of(2013, 8, 8)), tried(() -> String.format("%d", "x")));
        say(String.format(Locale.forLanguageTag("pt-BR"), "%.1f", 0.5), "TITLE".toLowerCase(Locale.forLanguageTag("tr")));
        """);
  }

  @Test
  void theFormatsOfJavaTextWork() throws Exception {
    assertUnchanged(
        "",
        """
        var decimal = new java.text.DecimalFormat("#,##0.00", java.text.DecimalFormatSymbols.getInstance(Locale.UK));
        say(decimal.format(1234.567), decimal.parse("1,000.5"), new java.text.DecimalFormat("0.0%").format(0.256));
        say(java.text.NumberFormat.getCurrencyInstance(Locale.US).format(5), Currency.getInstance("JPY").getDefaultFractionDigits());
        var date = new java.text.SimpleDateFormat("EEE d MMM yyyy HH:mm z", Locale.US);
        date.setTimeZone(TimeZone.getTimeZone("America/New_York"));
        say(date.format(new Date(0)), java.text.MessageFormat.format("{0} of {1,number,integer}", "a", 1000));
        """);
  }
}
