package io.defcon.cli;

import static java.util.Objects.requireNonNull;

import io.defcon.cli.file.DeploymentFile;
import io.defcon.cli.flows.Diagram;
import io.defcon.cli.flows.FlowDocument;
import io.defcon.cli.flows.FlowReport;
import io.defcon.cli.flows.Flows;
import io.defcon.cli.flows.Listing;
import java.nio.file.Path;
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

  @Option(
      names = "--brief",
      description =
          "Leave out the names of those who can never learn a thing: it is everyone else.")
  private boolean brief;

  @Override
  public void run() {
    Flows flows = new Flows(DeploymentFile.read(requireNonNull(file)));
    boolean json = requireNonNull(main).isJson();
    Listing out = new Listing(main.streams.out());
    if (diagram != null) {
      diagram.print(flows, json, out);
    } else if (json) {
      FlowDocument.print(flows, brief, out);
    } else {
      FlowReport.print(flows, brief, out);
    }
    out.finish();
  }
}
