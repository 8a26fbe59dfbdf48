package io.defcon.isolation.conformance;

import java.util.List;

class JdkGlobalsTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.channel(
                "a system property",
                "System.setProperty(\"way\", secret);",
                "System.getProperty(\"way\")")
            .refusedAt("System.setProperty"),
        Way.channel(
                "the table of properties",
                "System.getProperties().put(secret, \"7\");",
                "Integer.getInteger(secret)")
            .refusedAt("Integer.getInteger"),
        Way.channel("the default locale", "Locale.setDefault(Locale.KOREA);", "Locale.getDefault()")
            .refusedAt("Locale.setDefault"),
        Way.channel(
                "the default time zone",
                "TimeZone.setDefault(TimeZone.getTimeZone(\"Asia/Kathmandu\"));",
                "ZoneId.systemDefault()")
            .refusedAt("TimeZone.setDefault"),
        Way.channel(
                "a static that a JDK subclass inherits",
                "SimpleTimeZone.setDefault(new SimpleTimeZone(1, secret));",
                "TimeZone.getDefault().getID()")
            .refusedAt("TimeZone.setDefault"),
        Way.channel("replacing the console", "System.setOut(null);", "System.out == null")
            .refusedAt("System.setOut"),
        Way.channel(
                "the console's error flag", "System.out.print(secret);", "System.out.checkError()")
            .through("print"),
        Way.channel(
                "the console, by a stack trace",
                "new Error().printStackTrace();",
                "System.err.checkError()")
            .through("printStackTrace"),
        Way.channel(
                "a stack trace, by an inherited method",
                "new Own().printStackTrace();",
                "System.err.checkError()")
            .with("static class Own extends Error {}")
            .through("printStackTrace"),
        Way.channel("a stack trace, through super", "new Own().print();", "System.err.checkError()")
            .with("static class Own extends Error { void print() { super.printStackTrace(); } }")
            .refused("through super"),
        Way.channel(
                "a stack trace, through the jar's own interface",
                "Printable own = new Own(); own.printStackTrace();",
                "System.err.checkError()")
            .with(
                "interface Printable { void printStackTrace(); } static class Own extends Error implements Printable {}")
            .refused("would reach"),
        Way.channel("standard input", "System.in.read();", "System.in.read()").refused("System.in"),
        Way.channel("the generator behind Math.random", "draw();", "follows(draw())")
            .with(
                "static double draw() { return Math.random(); } static double first; static void prepare(UnitContext c) { first = draw(); } static long step(long s) { return (s * 0x5DEECE66DL + 11) & ((1L << 48) - 1); } static boolean follows(double next) { long bits = (long) (first * 0x1p53); for (long low = 0; low < 1 << 22; low++) { long s = step(bits >>> 27 << 22 | low); if (s >>> 21 == (bits & (1 << 27) - 1) && step(s) >>> 22 == (long) (next * 0x1p26)) return true; } return false; }")
            .through("random"),
        Way.channel("the generator behind StrictMath.random", "draw();", "follows(draw())")
            .with(
                "static double draw() { return StrictMath.random(); } static double first; static void prepare(UnitContext c) { first = draw(); } static long step(long s) { return (s * 0x5DEECE66DL + 11) & ((1L << 48) - 1); } static boolean follows(double next) { long bits = (long) (first * 0x1p53); for (long low = 0; low < 1 << 22; low++) { long s = step(bits >>> 27 << 22 | low); if (s >>> 21 == (bits & (1 << 27) - 1) && step(s) >>> 22 == (long) (next * 0x1p26)) return true; } return false; }")
            .through("random"),
        Way.channel(
                "a logger's level",
                "kept = java.util.logging.Logger.getLogger(secret); kept.setLevel(java.util.logging.Level.OFF);",
                "java.util.logging.Logger.getLogger(secret).getLevel()")
            .with("static java.util.logging.Logger kept;")
            .refusedAt("Logger.getLogger"),
        Way.channel(
                "the security properties",
                "java.security.Security.setProperty(secret, \"x\");",
                "java.security.Security.getProperty(secret)")
            .refusedAt("Security.setProperty"),
        Way.channel(
                "the default handler of exceptions",
                "Thread.setDefaultUncaughtExceptionHandler((thread, e) -> {});",
                "Thread.getDefaultUncaughtExceptionHandler() == null")
            .refusedAt("Thread.setDefaultUncaughtExceptionHandler"));
  }
}
