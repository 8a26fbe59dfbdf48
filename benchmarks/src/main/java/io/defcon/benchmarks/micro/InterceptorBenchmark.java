package io.defcon.benchmarks.micro;

import java.io.IOException;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** One call of each kind that the sandbox serves, and the same call outside it. */
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls start.
public class InterceptorBenchmark extends ExerciseBenchmark {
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

  /** Deploys the unit. */
  @Setup
  public void start() throws IOException {
    deploy(call, 0, unit.equals("sandboxed"));
  }
}
