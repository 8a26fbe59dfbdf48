package io.defcon;

/** Work for a timer. */
@FunctionalInterface
public interface Task {
  /** Runs as a callback of the unit that scheduled it. */
  void run() throws Exception;
}
