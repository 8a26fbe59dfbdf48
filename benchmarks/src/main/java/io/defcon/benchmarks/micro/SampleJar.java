package io.defcon.benchmarks.micro;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds a unit jar of 20 classes, each with statics, lambdas, a lock and an intercepted call. */
final class SampleJar {
  static final String UNIT = "sample.Spawner";
  static final String CHILD = "sample.Child";

  private static final int MODELS = 18;

  private static final String SPAWNER =
      """
      package sample;
      import io.defcon.*;
      public class Spawner implements Unit {
        public void start(UnitContext context) {
          UnitSpec child = UnitSpec.of(Child.class);
          context.subscribe(Filter.exists("count"), event -> {
            for (long i = event.getLong("count"); i > 0; i--) context.instantiateUnit(child);
          });
        }
      }""";

  private static final String CHILD_SOURCE =
      """
      package sample;
      import io.defcon.*;
      public class Child implements Unit {
        static final java.util.List<String> NOTES = new java.util.ArrayList<>();
        public void start(UnitContext context) {
          NOTES.add("started");
          if (NOTES.size() == 1) context.stop();
        }
      }""";

  private static final String MODEL =
      """
      package sample;
      import java.math.*;
      import java.util.*;
      import java.util.stream.*;
      public class NAME {
        private static final Map<String, Deque<Double>> PRICES = new HashMap<>();
        private static long ticks;
        public static synchronized void add(String symbol, double price) {
          Deque<Double> window = PRICES.computeIfAbsent(symbol, key -> new ArrayDeque<>());
          window.addLast(Math.log(price));
          while (window.size() > 500) window.removeFirst();
          ticks++;
        }
        public double score(String symbol) {
          double[] all = PRICES.get(symbol).stream().mapToDouble(Double::doubleValue).toArray();
          double mean = Arrays.stream(all).average().orElse(0);
          double squares = 0;
          for (double each : all) squares += (each - mean) * (each - mean);
          return (all[all.length - 1] - mean) / Math.sqrt(squares / all.length) + Math.random() * 1e-9;
        }
        public String report() {
          try {
            return ticks + " at " + java.time.Instant.now() + PRICES.keySet().stream().sorted()
                .map(symbol -> symbol + BigDecimal.valueOf(score(symbol)).setScale(2, RoundingMode.HALF_UP))
                .collect(Collectors.joining(", "));
          } catch (NumberFormatException e) {
            return String.format("%d ticks", ticks);
          }
        }
      }""";

  private SampleJar() {}

  /** Writes it under a folder, which may hold an earlier one. */
  static Path build(Path folder) throws IOException {
    Map<String, String> sources = new HashMap<>(Map.of("Spawner", SPAWNER, "Child", CHILD_SOURCE));
    IntStream.range(0, MODELS)
        .forEach(i -> sources.put("Model" + i, MODEL.replace("NAME", "Model" + i)));
    Path classes = Files.createDirectories(folder.resolve("classes"));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-cp",
                System.getProperty("java.class.path"),
                "-d",
                classes.toString()));
    for (Map.Entry<String, String> source : sources.entrySet()) {
      arguments.add(
          Files.writeString(folder.resolve(source.getKey() + ".java"), source.getValue())
              .toString());
    }
    run("javac", arguments);
    Path jar = folder.resolve("sample.jar");
    run("jar", List.of("--create", "--file", jar.toString(), "-C", classes.toString(), "."));
    return jar;
  }

  private static void run(String tool, List<String> arguments) throws IOException {
    if (java.util.spi.ToolProvider.findFirst(tool)
            .orElseThrow()
            .run(System.out, System.err, arguments.toArray(new String[0]))
        != 0) {
      throw new IOException(tool + " failed on the sample jar.");
    }
  }
}
