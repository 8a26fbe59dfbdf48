package io.defcon.benchmarks.micro;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** A sandboxed unit's calls. A case is an operation of {@link ExerciseUnit}, with its size. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls start.
public class UnitCallBenchmark {
  @Param({
    "createTag",
    "changeLabel 1",
    "changeLabel 100",
    "changeLabel 10000",
    "freeze 10",
    "freeze 1000",
    "deepCopy 10",
    "deepCopy 1000"
  })
  public String call;

  private Exercise exercise;

  /** Deploys the unit. */
  @Setup
  public void start() throws IOException {
    String[] words = call.split(" ", -1);
    exercise = new Exercise(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0, true);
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
