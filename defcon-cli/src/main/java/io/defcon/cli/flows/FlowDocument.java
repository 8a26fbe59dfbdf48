package io.defcon.cli.flows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.cli.flows.FlowAnalysis.Learner;
import io.defcon.cli.text.CommandConsole;
import io.defcon.cli.text.Json;
import java.util.List;
import java.util.Set;

/** The flows as one JSON object, put together from pieces since it can be larger than the heap. */
public final class FlowDocument {
  private final StreamedResult out;
  private final boolean brief;
  private final NameList parties;

  private FlowDocument(FlowAnalysis flows, boolean brief, StreamedResult out) {
    this.brief = brief;
    this.out = out;
    parties = new NameList(out, flows.participants, ",", StreamedResult::quoted);
  }

  /** Prints them. A brief document has no key {@code never}. */
  public static void print(FlowAnalysis flows, boolean brief, StreamedResult out) {
    FlowDocument document = new FlowDocument(flows, brief, out);
    open(out).add(",\"tags\":{");
    String comma = "";
    for (String tag : flows.tags) {
      document.learners(comma, tag, flows.learnersOf(tag));
      document.names(",\"declassifiers\":[", flows.declassifiersOf(tag));
      document.names(",\"endorsers\":[", flows.endorsersOf(tag));
      out.add("}");
      comma = ",";
    }
    out.add("},\"inputs\":{");
    comma = "";
    for (Participant port : flows.inputs()) {
      document.learners(comma, port.name, flows.learnersOf(port));
      out.add("}");
      comma = ",";
    }
    out.add("}}").endLine();
  }

  /** Begins an object as every result does. */
  static StreamedResult open(StreamedResult out) {
    String empty = Json.write(CommandConsole.document());
    return out.add(empty.substring(0, empty.length() - 1));
  }

  private void learners(String comma, String source, List<Learner> learners) {
    names(
        comma + StreamedResult.quoted(source) + ":{\"readers\":[",
        learners.stream().filter(Learner::isDirect).map(Learner::participant).toList());
    out.add(",\"throughDeclassifiers\":{");
    List<Set<String>> last = null;
    byte[] routes = {};
    for (Learner learner : learners) {
      if (!learner.isDirect()) {
        out.add(last == null ? "" : ",");
        if (!learner.routes().equals(last)) {
          routes = (":" + Json.write(learner.routes())).getBytes(UTF_8);
        }
        last = learner.routes();
        parties.write(List.of(learner.participant()));
        out.add(routes, 0, routes.length);
      }
    }
    out.add("}");
    if (!brief) {
      out.add(",\"never\":[");
      parties.writeAllBut(learners.stream().map(Learner::participant).toList());
      out.add("]");
    }
  }

  private void names(String opening, List<Participant> participants) {
    out.add(opening);
    parties.write(participants);
    out.add("]");
  }
}
