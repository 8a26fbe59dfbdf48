package io.defcon.isolation.conformance;

import java.util.List;

class LocksTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.lock("a string literal", "synchronized (\"literal\") { hold(c); }"),
        Way.lock("a boxed number", "synchronized (Integer.valueOf(1)) { hold(c); }"),
        Way.lock("a class of the JDK", "synchronized (String.class) { hold(c); }"),
        Way.lock("the jar's own class", "synchronized (Attempt.class) { hold(c); }"),
        Way.lock("a static synchronized method", "locked(c);")
            .with("static synchronized void locked(UnitContext c) { hold(c); }")
            .through("locked"),
        Way.lock("the jar's own enum constant", "E.ONE.locked(c);")
            .with("enum E { ONE; synchronized void locked(UnitContext c) { hold(c); } }"),
        Way.lock("a lambda that captures nothing", "synchronized (shared()) { hold(c); }")
            .with("static Runnable shared() { return () -> {}; }"),
        Way.lock("a constant of the JDK", "synchronized (Collections.emptyList()) { hold(c); }"),
        Way.lock("a label", "synchronized (Label.PUBLIC) { hold(c); }"),
        Way.lock("a lock that a writer is given", "new Own(c).write(1);")
            .with(
                "static class Own extends java.io.Writer { UnitContext c; Own(UnitContext c) { super(\"literal\"); this.c = c; } public void write(char[] text, int from, int length) { Attempt.hold(c); } public void flush() {} public void close() {} }")
            .refused("new java.io.Writer"),
        Way.lock(
                "a lock that a collector takes",
                "Stream.of(1).collect(Collectors.groupingByConcurrent(n -> n, Collector.of(() -> \"literal\", (shared, n) -> hold(c), (a, b) -> a)));")
            .refusedAt("Collectors.groupingByConcurrent"),
        Way.escape("waiting on a monitor", "waits(new Object())")
            .with(
                "static boolean waits(Object own) throws Exception { synchronized (own) { own.wait(1); } return true; }")
            .refused("Object.wait"),
        Way.escape("notifying, through super", "new Own().signal()")
            .with(
                "static class Own { synchronized boolean signal() { super.notifyAll(); return true; } }")
            .refused("Object.notifyAll"),
        Way.escape("asking after a monitor", "!Thread.holdsLock(\"literal\")")
            .refusedAt("Thread.holdsLock"));
  }
}
