package io.defcon.cli.command;

import io.defcon.cli.flows.DiagramFormat;
import io.defcon.cli.flows.FlowAnalysis;
import io.defcon.cli.flows.FlowDocument;
import io.defcon.cli.flows.FlowReport;
import io.defcon.cli.flows.StreamedResult;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Reviews a deployment file. It opens no jar. */
@Command(
    name = "flows",
    description = "Says who could ever learn what, and through which declassifiers.")
public final class FlowsCommand extends DeploymentCommand implements Runnable {

  @Option(
      names = "--diagram",
      paramLabel = "mermaid|dot",
      description = "Print a diagram, for Mermaid or for Graphviz.")
  private @Nullable DiagramFormat diagram;

  @Option(
      names = "--brief",
      description =
          "Leave out the names of those who can never learn a thing: it is everyone else.")
  private boolean brief;

  @Override
  public void run() {
    FlowAnalysis flows = new FlowAnalysis(readDeployment());
    boolean json = console().isJson();
    StreamedResult out = new StreamedResult(console().stdout);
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
