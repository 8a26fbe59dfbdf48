package io.defcon.cli;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.DeploymentFile;
import io.defcon.cli.plan.PlanReport;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Shows where {@code run} would put each unit. It opens no jar. */
@Command(name = "plan", description = "Says which units share a JVM, and why the others are apart.")
final class PlanCommand implements Runnable {
  @Parameters(paramLabel = "FILE", description = "The deployment file.")
  private @Nullable Path file;

  @ParentCommand private @Nullable Main main;

  @Override
  public void run() {
    PlanReport.print(DeploymentFile.read(requireNonNull(file)), requireNonNull(main).console());
  }
}
