package io.defcon.benchmarks.micro;

import java.io.IOException;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** A sandboxed unit's calls. A case is an operation of {@link ExerciseUnit}, with its size. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls start.
public class UnitCallBenchmark extends ExerciseBenchmark {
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

  /** Deploys the unit. */
  @Setup
  public void start() throws IOException {
    String[] words = call.split(" ", -1);
    deploy(words[0], words.length > 1 ? Integer.parseInt(words[1]) : 0, true);
  }
}
