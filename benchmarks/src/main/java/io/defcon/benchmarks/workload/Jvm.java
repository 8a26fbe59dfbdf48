package io.defcon.benchmarks.workload;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Starts other JVMs like this one, and says how much memory they use. */
public final class Jvm {
  /** Aeron needs it, and nothing else is affected. */
  public static final String OPENS = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";

  private static final double MIB = 1 << 20;

  private Jvm() {}

  /** The command for a main class, on this JDK and class path. Its errors go to this JVM's. */
  public static ProcessBuilder command(List<String> options, Class<?> main, Object... arguments) {
    List<String> words =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), OPENS));
    words.addAll(options);
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    Stream.of(arguments).map(String::valueOf).forEach(words::add);
    return new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT);
  }

  /** What a full collection leaves. */
  public static double liveHeapMib() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / MIB;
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
}
