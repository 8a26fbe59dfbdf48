package io.defcon.benchmarks.workload;

/** One system running the workload. The feed's thread calls every method. */
public interface Contestant extends AutoCloseable {
  /** Publishes one tick. */
  void tick(int symbol, double price);

  /** The totals, once the last trade has reached the trade counter. */
  Workload.Counts counts();

  @Override
  void close();
}
