package io.defcon.cli.command;

import io.defcon.cli.file.DeploymentSpec;
import io.defcon.cli.run.DeploymentRun;
import io.defcon.cli.run.status.StopSignals;
import io.defcon.cli.text.Location;
import io.defcon.cli.text.Phrases;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs a deployment file, and drains it when the process is told to end. */
@Command(name = "run", description = "Runs a deployment until its inputs end, or until Ctrl-C.")
public final class RunCommand extends DeploymentCommand implements Callable<Integer> {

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
    DeploymentSpec deployment = readDeployment();
    List<String> names =
        Stream.concat(
                deployment.units().stream().map(DeploymentSpec.UnitEntry::name),
                deployment.ports().stream().map(DeploymentSpec.PortEntry::name))
            .toList();
    for (String name : explained) {
      if (!names.contains(name)) {
        throw Location.of(deployment.file())
            .error(
                "there is no unit or port "
                    + Phrases.quote(name)
                    + " to explain; "
                    + Phrases.suggest(name, names));
      }
    }
    DeploymentRun run = new DeploymentRun(deployment, console());
    try (StopSignals signals = new StopSignals(run::drain, run::cutShort)) {
      int exitCode = run.execute(keepRunning, explained);
      return exitCode != 0 ? exitCode : signals.exitCode();
    }
  }
}
