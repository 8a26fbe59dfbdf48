package io.defcon.cli.command;

import io.defcon.cli.plan.PlanReport;
import picocli.CommandLine.Command;

/** Shows where {@code run} would put each unit. It opens no jar. */
@Command(name = "plan", description = "Says which units share a JVM, and why the others are apart.")
public final class PlanCommand extends DeploymentCommand implements Runnable {

  @Override
  public void run() {
    PlanReport.print(readDeployment(), console());
  }
}
