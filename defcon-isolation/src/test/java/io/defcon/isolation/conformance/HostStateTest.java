package io.defcon.isolation.conformance;

import java.util.List;

class HostStateTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.escape("the environment", "!System.getenv().isEmpty()").refusedAt("System.getenv"),
        Way.escape("the heap's size", "Runtime.getRuntime().freeMemory() > 0")
            .refusedAt("Runtime.freeMemory"),
        Way.escape(
                "the management beans",
                "java.lang.management.ManagementFactory.getThreadMXBean().getThreadCount() > 0")
            .refusedAt("ManagementFactory.getThreadMXBean"),
        Way.escape(
                "the host's frames in a stack trace",
                "Arrays.toString(new Error().getStackTrace()).contains(\"junit\")")
            .through("getStackTrace"),
        Way.escape(
                "the host's frames, through super",
                "Arrays.toString(new Own().frames()).contains(\"junit\")")
            .with(
                "static class Own extends Error { Object[] frames() { return super.getStackTrace(); } }")
            .refused("through super"),
        Way.escape("the host's frames, printed", "printed().contains(\"junit\")")
            .with(
                "static String printed() { var text = new java.io.StringWriter(); new Error().printStackTrace(new java.io.PrintWriter(text)); return text.toString(); }")
            .through("printStackTrace"),
        Way.escape("the real clock", "System.currentTimeMillis() != c.now().toEpochMilli()")
            .through("currentTimeMillis"),
        Way.escape(
                "the real clock, by a constructor",
                "new Date().getTime() != c.now().toEpochMilli()")
            .through("<init>java.util.Date"));
  }
}
