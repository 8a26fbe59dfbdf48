package io.defcon.cli;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.Deployment;
import io.defcon.cli.file.DeploymentFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command that takes a deployment file. */
abstract class DeploymentCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The deployment file.")
  private @Nullable Path file;

  final Deployment readDeployment() {
    return DeploymentFile.read(requireNonNull(file));
  }
}
