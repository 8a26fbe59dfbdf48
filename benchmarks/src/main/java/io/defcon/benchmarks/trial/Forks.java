package io.defcon.benchmarks.trial;

import io.defcon.benchmarks.workload.Jvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Runs a measurement in a new JVM, which prints each metric on a line. */
final class Forks {
  private static final String MARK = "metric ";

  private Forks() {}

  static void print(Metric metric, double value) {
    System.out.println(MARK + metric + " " + value);
  }

  static Map<Metric, Double> run(List<String> options, Class<?> main, Object... arguments)
      throws IOException, InterruptedException {
    Process process = Jvm.command(options, main, arguments).start();
    Map<Metric, Double> results = new EnumMap<>(Metric.class);
    try (BufferedReader lines = process.inputReader()) {
      lines
          .lines()
          .filter(line -> line.startsWith(MARK))
          .map(line -> line.split(" ", -1))
          .forEach(words -> results.put(Metric.valueOf(words[1]), Double.valueOf(words[2])));
    }
    if (process.waitFor() != 0) {
      throw new IOException(
          main.getSimpleName() + " " + List.of(arguments) + " failed. Its error is above.");
    }
    return results;
  }
}
