package io.defcon.cli.explore;

import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.plan.JvmPlan;
import io.defcon.cli.plan.PlanMeasurement;
import io.defcon.cli.setup.LoadedJars;
import io.defcon.cli.setup.UnitDeployer;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.CommandException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Measures plans by replaying a recording under each. */
public final class PlanMeasurer {
  private static final int LEAST_ROUNDS = 2;
  private static final int MOST_ROUNDS = 200;
  private static final int LATENCY_SAMPLES = 1_000;

  private final DeploymentSpec deployment;
  private final RecordedInput recording;
  private final Duration timeEach;
  private final LoadedJars jars;
  private final CommandConsole console;
  private final Map<String, Long> busyness = new HashMap<>();
  private final Set<String> knownToThrow = new HashSet<>();

  /** Loads the jars. */
  public PlanMeasurer(
      DeploymentSpec deployment,
      RecordedInput recording,
      Duration timeEach,
      CommandConsole console) {
    this.deployment = deployment;
    this.recording = recording;
    this.timeEach = timeEach;
    this.console = console;
    this.jars = new LoadedJars(deployment, console);
  }

  /** The events that a unit got and sent in the last replay. */
  public long busyness(String unit) {
    return busyness.getOrDefault(unit, 0L);
  }

  /**
   * A plan that cannot be set up, as when a trusted jar is refused by the sandbox, is a failed one
   * unless it is {@code required}.
   */
  public PlanMeasurement measure(JvmPlan plan, boolean required) {
    try {
      return replay(plan);
    } catch (ReplayRound.Failed e) {
      return new PlanMeasurement(plan, 0, 0, 0, e.getMessage());
    } catch (CommandException e) {
      if (required) {
        throw e;
      }
      return new PlanMeasurement(plan, 0, 0, 0, e.getMessage());
    }
  }

  /**
   * Each round has new units. It starts before the last one ends, which keeps the child JVMs and
   * their compiled code.
   */
  private PlanMeasurement replay(JvmPlan plan) throws ReplayRound.Failed {
    UnitDeployer deployer = new UnitDeployer(deployment, plan, jars);
    Deque<ReplayRound> open = new ArrayDeque<>();
    try {
      List<Long> nanos = new ArrayList<>();
      for (long spent = 0;
          nanos.size() < LEAST_ROUNDS || (spent < timeEach.toNanos() && nanos.size() < MOST_ROUNDS);
          spent += nanos.get(nanos.size() - 1)) {
        nanos.add(next(deployer, open).flatOut());
      }
      open.getLast()
          .units
          .forEach(
              (name, unit) ->
                  busyness.put(name, unit.counters().deliveries() + unit.counters().published()));
      open.getLast().exceptions().forEach(this::warnOnce);
      long[] latencies = next(deployer, open).oneByOne(LATENCY_SAMPLES);
      List<Long> warm = nanos.stream().skip(nanos.size() / 2).sorted().toList();
      return new PlanMeasurement(
          plan,
          recording.lines.size() * 1e9 / warm.get(warm.size() / 2),
          latencies[latencies.length / 2],
          latencies[latencies.length * 99 / 100],
          null);
    } finally {
      open.forEach(ReplayRound::close);
    }
  }

  private void warnOnce(String unit, String exceptions) {
    if (knownToThrow.add(unit)) {
      console.message("exception", unit, exceptions);
    }
  }

  private ReplayRound next(UnitDeployer deployer, Deque<ReplayRound> open)
      throws ReplayRound.Failed {
    ReplayRound round = new ReplayRound(deployment);
    open.add(round);
    round.prepare(deployer, recording);
    if (open.size() > 1) {
      open.remove().close();
    }
    return round;
  }
}
