package io.defcon.benchmarks;

import java.io.IOException;

/** One system running the workload. The feed's thread calls every method. */
interface Contestant extends AutoCloseable {
  /** Starts the one with this name. */
  static Contestant start(String name, Workload workload) throws IOException {
    return switch (name) {
      case "defcon" -> new DefconContestant(workload);
      case "guava" -> new GuavaContestant(workload);
      default ->
          throw new IllegalArgumentException(
              "No contestant is called " + name + ". Use defcon or guava.");
    };
  }

  void tick(int symbol, double price);

  /** The trades that have reached their subscriber so far. */
  long trades();

  /** The totals, once all that was sent has been handled. */
  Workload.Counts counts();

  @Override
  void close();
}
