package io.defcon.benchmarks.micro;

import io.defcon.Unit;
import io.defcon.isolation.Sandbox;
import io.defcon.isolation.UnitJar;
import java.io.IOException;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The first jar that a JVM loads: the verdicts, AspectJ and the JDK's classes are all cold. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter.
public class ColdLoadBenchmark {
  /** The {@link SampleJar}. */
  @Param("")
  public String jar;

  /** Once in each JVM. */
  @Benchmark
  public Class<? extends Unit> load() throws IOException {
    try (UnitJar loaded = Sandbox.create().load(Path.of(jar))) {
      return loaded.unitClass(SampleJar.UNIT);
    }
  }
}
