package io.defcon.benchmarks.micro;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One call of each kind that the sandbox serves, and the same call outside it. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls start.
public class InterceptorBenchmark {
  @Param({
    "static",
    "random",
    "newRandom",
    "randomUuid",
    "currentTimeMillis",
    "nanoTime",
    "now",
    "console",
    "stackTrace",
    "intern",
    "identityHash",
    "lock",
    "regex",
    "repeat",
    "setScale",
    "range",
    "encode",
    "languageTag"
  })
  public String call;

  @Param({"sandboxed", "trusted"})
  public String unit;

  private Exercise exercise;

  /** Deploys the unit. */
  @Setup
  public void start() throws IOException {
    exercise = new Exercise(call, 0, unit.equals("sandboxed"));
  }

  /** One batch. */
  @Benchmark
  @OperationsPerInvocation(Exercise.BATCH)
  public void call() {
    exercise.runBatch();
  }

  /** Closes the runtime. */
  @TearDown
  public void stop() {
    exercise.close();
  }
}
