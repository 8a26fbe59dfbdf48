package io.defcon.cli.flows;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.defcon.cli.flows.Flows.Learner;
import io.defcon.cli.text.Console;
import io.defcon.cli.text.Json;
import java.util.List;
import java.util.Set;

/** The flows as one JSON object, put together from pieces since it can be larger than the heap. */
public final class FlowDocument {
  private final Listing out;
  private final boolean brief;
  private final NameList everyone;
  private final NameList receivers;

  private FlowDocument(Flows flows, boolean brief, Listing out) {
    this.brief = brief;
    this.out = out;
    everyone = new NameList(out, flows.parties, party -> true, ",", Listing::quoted);
    receivers = new NameList(out, flows.parties, party -> party.receives, ",", Listing::quoted);
  }

  /** Prints them. A brief document has no key {@code never}. */
  public static void print(Flows flows, boolean brief, Listing out) {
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
    for (Party port : flows.inputs()) {
      document.learners(comma, port.name, flows.learnersOf(port));
      out.add("}");
      comma = ",";
    }
    out.add("}}").endLine();
  }

  /** Begins an object as every result does. */
  static Listing open(Listing out) {
    String empty = Json.write(Console.document());
    return out.add(empty.substring(0, empty.length() - 1));
  }

  private void learners(String comma, String source, List<Learner> learners) {
    names(
        comma + Listing.quoted(source) + ":{\"readers\":[",
        learners.stream().filter(Learner::isDirect).map(Learner::party).toList());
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
        everyone.write(List.of(learner.party()));
        out.add(routes, 0, routes.length);
      }
    }
    out.add("}");
    if (!brief) {
      out.add(",\"never\":[");
      receivers.writeAllBut(learners.stream().map(Learner::party).toList());
      out.add("]");
    }
  }

  private void names(String opening, List<Party> parties) {
    out.add(opening);
    everyone.write(parties);
    out.add("]");
  }
}
