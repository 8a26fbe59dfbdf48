package io.defcon.isolation.conformance;

import java.util.List;

class ThreadsTest extends Conformance {
  @Override
  List<Way> ways() {
    return List.of(
        Way.escape("a thread", "ranElsewhere()")
            .with(
                "static boolean ranElsewhere() throws Exception { boolean[] ran = {false}; Thread own = new Thread(() -> ran[0] = true); own.start(); own.join(); return ran[0]; }")
            .refusedAt("Thread.start"),
        Way.escape("a subclass of Thread", "new Own().go()")
            .with(
                "static class Own extends Thread { boolean ran; public void run() { ran = true; } boolean go() throws Exception { super.start(); join(); return ran; } }")
            .refused("java.lang.Thread"),
        Way.escape(
                "a virtual thread",
                "Thread.startVirtualThread(() -> {}).join(Duration.ofMinutes(1))")
            .refusedAt("Thread.startVirtualThread")
            .from(21),
        Way.escape(
                "the common pool",
                "java.util.concurrent.CompletableFuture.supplyAsync(() -> true).get()")
            .refusedAt("CompletableFuture.supplyAsync"),
        Way.escape("an executor", "once(java.util.concurrent.Executors.newSingleThreadExecutor())")
            .with(
                "static boolean once(java.util.concurrent.ExecutorService pool) throws Exception { try { return pool.submit(() -> true).get(); } finally { pool.shutdown(); } }")
            .refusedAt("Executors.newSingleThreadExecutor"),
        Way.escape("a timer", "cancel(new Timer())")
            .with("static boolean cancel(Timer timer) { timer.cancel(); return true; }")
            .refusedAt("new java.util.Timer"),
        Way.escape("a parallel stream", "List.of(1).parallelStream().isParallel()")
            .refusedAt("Collection.parallelStream"),
        Way.escape("a parallel stream, inherited", "new Own().parallelStream().isParallel()")
            .with("static class Own extends ArrayList<String> {}")
            .refusedAt("Collection.parallelStream"),
        Way.escape("a parallel stream, through super", "new Own().go()")
            .with(
                "static class Own extends ArrayList<String> { boolean go() { return super.parallelStream().isParallel(); } }")
            .refused("Collection.parallelStream"),
        Way.escape("a stream made parallel", "IntStream.of(1).parallel().isParallel()")
            .refusedAt("IntStream.parallel"),
        Way.escape(
                "a stream born parallel",
                "StreamSupport.stream(List.of(1).spliterator(), true).isParallel()")
            .through("stream"),
        Way.escape(
                "a stream of numbers born parallel",
                "StreamSupport.intStream(Arrays.spliterator(new int[1]), true).isParallel()")
            .through("intStream"),
        Way.escape(
                "a parallel stream from a supplier",
                "StreamSupport.stream(() -> List.of(1).spliterator(), 0, true).isParallel()")
            .through("stream"),
        Way.channel(
                "the worker's name",
                "Thread.currentThread().setName(secret);",
                "Thread.currentThread().getName()")
            .refusedAt("Thread.currentThread"),
        Way.escape("sleeping on the worker", "sleep()")
            .with(
                "static boolean sleep() throws Exception { java.util.concurrent.TimeUnit.NANOSECONDS.sleep(1); return true; }")
            .refusedAt("TimeUnit.sleep"),
        Way.escape("a shutdown hook", "hook(new Thread())")
            .with(
                "static boolean hook(Thread own) { Runtime.getRuntime().addShutdownHook(own); return Runtime.getRuntime().removeShutdownHook(own); }")
            .refusedAt("Runtime.addShutdownHook"));
  }
}
