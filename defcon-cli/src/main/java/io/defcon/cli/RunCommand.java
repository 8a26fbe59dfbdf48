package io.defcon.cli;

import io.defcon.cli.file.Deployment;
import io.defcon.cli.run.Ending;
import io.defcon.cli.run.Run;
import io.defcon.cli.text.Place;
import io.defcon.cli.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a deployment file, and drains it when the process is told to end. */
@Command(name = "run", description = "Runs a deployment until its inputs end, or until Ctrl-C.")
final class RunCommand extends DeploymentCommand implements Callable<Integer> {

  @Option(
      names = "--keep-running",
      description = "Go on after the inputs have ended, so that timers fire.")
  private boolean keepRunning;

  @Option(
      names = "--explain",
      paramLabel = "NAME",
      description =
          "Say of each event why this unit or port gets it or not. This prints secret parts.")
  private List<String> explained = new ArrayList<>();

  @Override
  public Integer call() throws InterruptedException {
    Deployment deployment = readDeployment();
    List<String> names =
        Stream.concat(
                deployment.units().stream().map(Deployment.UnitEntry::name),
                deployment.ports().stream().map(Deployment.PortEntry::name))
            .toList();
    for (String name : explained) {
      if (!names.contains(name)) {
        throw Place.of(deployment.file())
            .mistake(
                "there is no unit or port "
                    + Words.quote(name)
                    + " to explain; "
                    + Words.suggest(name, names));
      }
    }
    Run run = new Run(deployment, console(), streams());
    try (Signals signals = new Signals(run::drain, run::cutShort)) {
      return switch (run.execute(keepRunning, explained)) {
        case LOST -> Ending.EXIT_LOST;
        case FAILED -> FAILED;
        case DONE -> signals.exitCode();
      };
    }
  }
}
