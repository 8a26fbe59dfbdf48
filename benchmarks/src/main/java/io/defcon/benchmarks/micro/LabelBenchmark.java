package io.defcon.benchmarks.micro;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.host.Defcon;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * Labels of many tags. The two large ones were built apart, so they have no structure in common.
 */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH sets the parameter and calls start.
public class LabelBenchmark {
  @Param({"1", "100", "10000"})
  public int tags;

  private Label large;
  private Label equal;
  private Label inside;
  private Label outside;

  /** Makes the labels. */
  @Setup
  public void start() {
    try (Defcon defcon = Defcon.builder().build()) {
      Tag[] all = Stream.generate(() -> defcon.createTag("tag")).limit(tags).toArray(Tag[]::new);
      large = Label.secret(all);
      equal = Label.secret(all);
      inside = Label.secret(all[0]);
      outside = Label.secret(defcon.createTag("other"));
    }
  }

  /** The usual check: a part with one tag, and a reader with many. */
  @Benchmark
  public boolean checkOneTag() {
    return inside.canFlowTo(large);
  }

  /** The worst check. */
  @Benchmark
  public boolean checkAllTags() {
    return equal.canFlowTo(large);
  }

  /** The usual join. */
  @Benchmark
  public Label joinOneTag() {
    return large.join(outside);
  }
}
