package io.defcon.cli;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.DeploymentFile;
import io.defcon.cli.flows.Diagram;
import io.defcon.cli.flows.FlowReport;
import io.defcon.cli.flows.Flows;
import io.defcon.cli.text.Console;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;

/** Reviews a deployment file. It opens no jar. */
@Command(
    name = "flows",
    description = "Says who could ever learn what, and through which declassifiers.")
final class FlowsCommand implements Runnable {
  @Parameters(paramLabel = "FILE", description = "The deployment file.")
  private @Nullable Path file;

  @ParentCommand private @Nullable Main main;

  @Option(
      names = "--diagram",
      paramLabel = "mermaid|dot",
      description = "Print a diagram, for Mermaid or for Graphviz.")
  private @Nullable Diagram diagram;

  @Override
  public void run() {
    Flows flows = new Flows(DeploymentFile.read(requireNonNull(file)));
    Console console = requireNonNull(main).console();
    if (diagram == null) {
      FlowReport.print(flows, console);
    } else {
      List<String> lines = diagram.draw(flows);
      console.result(lines, Console.document().put("diagram", String.join("\n", lines)));
    }
  }
}
