package io.defcon.cli.command;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.DeploymentFile;
import io.defcon.cli.file.DeploymentSpec;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command that takes a deployment file. */
abstract class DeploymentCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The deployment file.")
  private @Nullable Path file;

  final DeploymentSpec readDeployment() {
    return DeploymentFile.read(requireNonNull(file));
  }
}
