package io.defcon.benchmarks.workload;

import java.io.IOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Starts other JVMs like this one, warms them up, and says how much memory they use. */
public final class Jvm {
  /** Aeron needs it, and nothing else is affected. */
  public static final String OPENS = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";

  /** Touched at the start, or page faults would stall whoever allocates. */
  public static final List<String> LARGE_HEAP = List.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch");

  private static final double MIB = 1 << 20;
  private static final double QUIET_SHARE = 0.05;

  private Jvm() {}

  /**
   * The command for a main class, on this JDK and class path. Its errors go to this JVM's. The
   * user's options outrank the heap's.
   */
  public static ProcessBuilder command(
      List<String> heap, List<String> options, Class<?> main, Object... arguments) {
    List<String> words =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), OPENS));
    words.addAll(heap);
    words.addAll(options);
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(words::add);
    return new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  /** Runs a main class with this JVM's output, and gives its exit code. */
  public static int run(List<String> heap, List<String> options, Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    return command(heap, options, main, arguments).inheritIO().start().waitFor();
  }

  /** What a full collection leaves. */
  public static double liveHeapMib() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MIB;
  }

  /** What the loaded classes take. */
  public static double metaspaceMib() {
    return ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getName().equals("Metaspace"))
            .findFirst()
            .orElseThrow()
            .getUsage()
            .getUsed()
        / MIB;
  }

  /** The proportional set size of this process and its children, where Linux gives it. */
  public static OptionalDouble residentMib() throws IOException {
    double kib = 0;
    for (ProcessHandle process :
        Stream.concat(Stream.of(ProcessHandle.current()), ProcessHandle.current().children())
            .toList()) {
      Path file = Path.of("/proc", String.valueOf(process.pid()), "smaps_rollup");
      if (!Files.isReadable(file)) {
        return OptionalDouble.empty();
      }
      kib +=
          Files.readAllLines(file).stream()
              .filter(line -> line.startsWith("Pss:"))
              .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
              .sum();
    }
    return OptionalDouble.of(kib * 1_024 / MIB);
  }

  /**
   * Repeats a round of work until the JIT has next to nothing left to do. It competes for a core
   * with a contestant of two threads, so a fixed time would favour those of one.
   */
  public static void warmUp(Runnable round, Duration atLeast, Duration atMost) {
    CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    long start = System.nanoTime();
    int quietRounds = 0;
    long elapsed = 0;
    // A compilation is counted only when it ends, so one quiet round is not enough.
    while (elapsed < (quietRounds < 2 ? atMost : atLeast).toNanos()) {
      long compiling = jit.getTotalCompilationTime();
      round.run();
      long took = System.nanoTime() - start - elapsed;
      elapsed += took;
      long compiled = TimeUnit.MILLISECONDS.toNanos(jit.getTotalCompilationTime() - compiling);
      quietRounds = compiled < QUIET_SHARE * took ? quietRounds + 1 : 0;
    }
  }
}
