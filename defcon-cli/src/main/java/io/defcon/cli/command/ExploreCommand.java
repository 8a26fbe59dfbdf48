package io.defcon.cli.command;

import io.defcon.cli.explore.PlanMeasurer;
import io.defcon.cli.explore.RecordedInput;
import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.plan.CandidatePlans;
import io.defcon.cli.plan.JvmPlan;
import io.defcon.cli.plan.PlanComparison;
import io.defcon.cli.plan.PlanMeasurement;
import io.defcon.cli.plan.Planner;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Weighs safety against speed, by measuring. */
@Command(
    name = "explore",
    sortOptions = false,
    description =
        "Replays a recorded input under several plans, and finds the safest within a budget and the fastest.")
public final class ExploreCommand extends DeploymentCommand implements Callable<Integer> {
  private static final int MAX_UNITS = 100;
  private static final int MAX_PLANS = 1_000;
  private static final double MAX_SECONDS = 3_600;

  @Option(
      names = "--input",
      paramLabel = "PORT=FILE",
      description = "JSON Lines to replay through this port, in place of what it reads.")
  private List<String> inputs = new ArrayList<>();

  @Option(
      names = "--min-throughput",
      paramLabel = "N",
      description = "The budget: at least so many input events a second.")
  private String minThroughput = "0";

  @Option(
      names = "--max-latency",
      paramLabel = "TIME",
      description = "The budget: a p99 of at most this, as 250us, 2ms or 1s.")
  private @Nullable String latency;

  @Option(
      names = "--max-plans",
      paramLabel = "N",
      description = "How many plans to measure at most, from 2 to 1000 (default ${DEFAULT-VALUE}).")
  private int maxPlans = 16;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long to go on replaying under each (default ${DEFAULT-VALUE}).")
  private String secondsEach = "2";

  @Override
  public Integer call() {
    double throughput = number("--min-throughput", minThroughput, "20000");
    double seconds = number("--seconds", secondsEach, "2");
    require(maxPlans >= 2 && maxPlans <= MAX_PLANS, "--max-plans must be from 2 to " + MAX_PLANS);
    require(seconds <= MAX_SECONDS, "--seconds must be from 0 to 3600");
    PlanComparison.Budget budget =
        new PlanComparison.Budget(throughput, latency == null ? Long.MAX_VALUE : nanos(latency));
    DeploymentSpec deployment = readDeployment();
    require(
        !deployment.units().isEmpty() && deployment.units().size() <= MAX_UNITS,
        "explore takes a deployment of 1 to " + MAX_UNITS + " units; try it on a sample of them");
    CommandConsole console = console();
    Planner planner = new Planner(deployment);
    PlanMeasurer explorer =
        new PlanMeasurer(
            deployment,
            new RecordedInput(deployment, recordings(), console),
            Duration.ofNanos((long) (seconds * 1e9)),
            console);

    console.message("running", "defcon", "warming up; run nothing else meanwhile");
    explorer.measure(planner.plan(), true);
    CandidatePlans candidates = CandidatePlans.of(planner, maxPlans, explorer::busyness);
    List<PlanMeasurement> measured = new ArrayList<>();
    for (JvmPlan plan : candidates.plans()) {
      console.message(
          "running",
          "defcon",
          "plan " + (measured.size() + 1) + " of " + candidates.plans().size());
      measured.add(explorer.measure(plan, false));
    }
    PlanComparison exploration = new PlanComparison(measured, budget);
    exploration.print(deployment, candidates.complete(), console);
    return exploration.hasAnswer() ? 0 : FAILED;
  }

  private Map<String, Path> recordings() {
    Map<String, Path> files = new LinkedHashMap<>();
    for (String input : inputs) {
      String[] sides = input.split("=", 2);
      require(
          sides.length == 2 && !sides[1].isEmpty(),
          "--input takes a port and a file, such as feed=day.jsonl");
      try {
        require(
            files.put(sides[0], Path.of(sides[1])) == null,
            "--input names the port "
                + Phrases.quote(sides[0])
                + " twice; join the files into one");
      } catch (InvalidPathException e) {
        throw Location.of("defcon").error(e.getMessage() + "; check the path and the locale");
      }
    }
    return files;
  }

  private static double number(String option, String written, String example) {
    require(
        written.matches("[0-9]{1,15}(\\.[0-9]{1,9})?"),
        option + " must be a number from 0, such as " + example);
    return Double.parseDouble(written);
  }

  private static long nanos(String written) {
    Matcher time = Pattern.compile("([0-9]{1,9}(?:\\.[0-9]{1,9})?) ?(us|µs|ms|s)").matcher(written);
    require(time.matches(), "--max-latency must be a number with us, ms or s, such as 2ms");
    return (long)
        (Double.parseDouble(time.group(1))
            * switch (time.group(2)) {
              case "s" -> 1e9;
              case "ms" -> 1e6;
              default -> 1e3;
            });
  }

  private static void require(boolean holds, String rule) {
    if (!holds) {
      throw Location.of("defcon").error(rule);
    }
  }
}
