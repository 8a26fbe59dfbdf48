package io.defcon.benchmarks.trial;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Trials that are to be compared. Each has a JVM of its own, and they take turns in short windows,
 * so that the machine's changes of speed hit all alike. A contestant whose threads spin when it is
 * idle must have a group to itself.
 *
 * @param trials who runs
 * @param seconds how long each is measured flat out
 * @param pacedSeconds and how long for its latency
 */
public record TrialGroup(List<Trial> trials, int seconds, int pacedSeconds) {
  /**
   * One JVM's figures.
   *
   * @param trial what it ran
   * @param metrics its medians and percentiles
   * @param rates its ticks a second in each window
   */
  public record Outcome(Trial trial, Map<Metric, Double> metrics, List<Double> rates) {
    /** NaN if it was not measured. */
    public double get(Metric metric) {
      return metrics.getOrDefault(metric, Double.NaN);
    }
  }

  /** Runs it. */
  public List<Outcome> run(List<String> options) throws IOException, InterruptedException {
    List<TrialJvm> jvms = new ArrayList<>();
    try {
      List<Outcome> outcomes = new ArrayList<>();
      for (Trial trial : trials) {
        TrialJvm jvm = trial.fork(options, seconds);
        jvms.add(jvm);
        outcomes.add(new Outcome(trial, jvm.ask(Trial.Step.WARM_UP), new ArrayList<>()));
      }
      for (int window = 0; window < seconds * Trial.WINDOWS_PER_SECOND; window++) {
        for (int i = 0; i < jvms.size(); i++) {
          outcomes
              .get(i)
              .rates
              .add(jvms.get(i).ask(Trial.Step.FLAT_OUT).get(Metric.TICKS_PER_SECOND));
        }
      }
      for (int window = 0; window < pacedSeconds * Trial.PACED_WINDOWS_PER_SECOND; window++) {
        for (TrialJvm jvm : jvms) {
          jvm.ask(Trial.Step.PACED);
        }
      }
      for (int i = 0; i < jvms.size(); i++) {
        outcomes.get(i).metrics.putAll(jvms.get(i).ask(Trial.Step.SUM_UP));
        jvms.get(i).finish();
      }
      return outcomes;
    } finally {
      jvms.forEach(TrialJvm::kill);
    }
  }
}
