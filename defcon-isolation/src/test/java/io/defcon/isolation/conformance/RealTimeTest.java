package io.defcon.isolation.conformance;

import java.util.List;

/** In a simulation no unit can read the real clock, and so none can time another. */
class RealTimeTest extends Conformance {
  /** The simulation is in 2013, so its two-digit years begin in 1933. */
  private static final String MEMBERS =
      """
      static boolean isReal(Object format) { return isReal(((java.text.SimpleDateFormat) format).get2DigitYearStart()); }
      static boolean isReal(Date date) { return date.getYear() > 33; }
      static Object applied(String pattern) {
        var message = new java.text.MessageFormat("{0,date}");
        try { message.applyPattern(pattern); } catch (IllegalArgumentException e) { }
        return message.getFormats()[0];
      }
      """;

  private static Way way(String name, String showsRealTime) {
    return Way.escape(name, showsRealTime).with(MEMBERS);
  }

  @Override
  List<Way> ways() {
    return List.of(
        way("a new date format", "isReal(new java.text.SimpleDateFormat())")
            .through("<init>java.text.SimpleDateFormat"),
        way(
            "its calendar",
            "isReal(new java.text.SimpleDateFormat(\"yy\", Locale.UK).getCalendar().getTime())"),
        way(
            "a two-digit year",
            "new java.text.SimpleDateFormat(\"yy\").parse(\"40\").getYear() > 100"),
        way(
            "a locale's format",
            "isReal(java.text.DateFormat.getTimeInstance(2, Locale.forLanguageTag(\"th-TH\")))"),
        way(
            "a reference to a factory",
            "isReal(((java.util.function.Supplier<Object>) java.text.DateFormat::getDateInstance).get())"),
        way("the default format", "isReal(java.text.SimpleDateFormat.getInstance())"),
        way(
            "a message's format",
            "isReal(new java.text.MessageFormat(\"{0} {1,time}\", Locale.UK).getFormats()[1])"),
        way("a message's new pattern", "isReal(applied(\"{0,date,yy}\"))").through("applyPattern"),
        way("a pattern that fails half-way", "isReal(applied(\"{0,date,yy} {1,wrong}\"))"));
  }
}
