package io.defcon.cli;

import io.defcon.cli.flows.Diagram;
import io.defcon.cli.flows.FlowDocument;
import io.defcon.cli.flows.FlowReport;
import io.defcon.cli.flows.Flows;
import io.defcon.cli.flows.Listing;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reviews a deployment file. It opens no jar. */
@Command(
    name = "flows",
    description = "Says who could ever learn what, and through which declassifiers.")
final class FlowsCommand extends DeploymentCommand implements Runnable {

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
    Flows flows = new Flows(readDeployment());
    boolean json = console().isJson();
    Listing out = new Listing(streams().out());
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
