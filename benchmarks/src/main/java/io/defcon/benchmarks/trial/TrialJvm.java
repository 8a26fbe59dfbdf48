package io.defcon.benchmarks.trial;

import io.defcon.benchmarks.workload.Jvm;
import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A measurement in a new JVM. That prints each metric on a line, and a mark after each step. */
final class TrialJvm {
  private static final String METRIC = "metric ";
  private static final String DONE = "done";

  private final Process process;
  private final String name;

  TrialJvm(List<String> heap, List<String> options, Class<?> main, Object... arguments)
      throws IOException {
    process = Jvm.command(heap, options, main, arguments).start();
    name = main.getSimpleName() + " " + List.of(arguments);
  }

  /** In the new JVM. */
  static void print(Metric metric, double value) {
    System.out.println(METRIC + metric + " " + value);
  }

  /** In the new JVM, after a step. */
  static void printDone() {
    System.out.println(DONE);
  }

  /** Has it take a step. */
  Map<Metric, Double> ask(Enum<?> step) throws IOException {
    process.outputWriter().append(step.name()).append('\n').flush();
    return awaitStep();
  }

  /** What it prints up to its next mark. */
  Map<Metric, Double> awaitStep() throws IOException {
    Map<Metric, Double> results = new EnumMap<>(Metric.class);
    for (String line; (line = process.inputReader().readLine()) != null; ) {
      if (line.equals(DONE)) {
        return results;
      } else if (line.startsWith(METRIC)) {
        String[] words = line.split(" ", -1);
        results.put(Metric.valueOf(words[1]), Double.valueOf(words[2]));
      }
    }
    throw failure();
  }

  void finish() throws IOException, InterruptedException {
    process.getOutputStream().close();
    if (process.waitFor() != 0) {
      throw failure();
    }
  }

  void kill() {
    process.destroy();
  }

  private IOException failure() {
    return new IOException(name + " failed. Its error is above.");
  }
}
