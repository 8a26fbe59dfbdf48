package io.defcon.cli.flows;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The flows as a graph: from each writer to the least secrecy that it can write at, and from there
 * to all who can read that. Names hold no character that either language would act on.
 */
public enum DiagramFormat {
  MERMAID(
      "flowchart LR",
      "  %s[\"%s\"]",
      "  %s{{\"%s\"}}",
      "  %s[/\"%s\"/]",
      "  %s([\"%s\"])",
      " --> ",
      "<br>",
      ""),
  DOT(
      "digraph flows { rankdir=LR",
      "  %s [shape=box label=\"%s\"]",
      "  %s [shape=hexagon label=\"%s\"]",
      "  %s [shape=parallelogram label=\"%s\"]",
      "  %s [shape=ellipse label=\"%s\"]",
      " -> ",
      "\\n",
      "}");

  private final String opening;
  private final String unit;
  private final String declassifier;
  private final String port;
  private final String label;
  private final String arrow;
  private final String lineBreak;
  private final String closing;

  DiagramFormat(
      String opening,
      String unit,
      String declassifier,
      String port,
      String label,
      String arrow,
      String lineBreak,
      String closing) {
    this.opening = opening;
    this.unit = unit;
    this.declassifier = declassifier;
    this.port = port;
    this.label = label;
    this.arrow = arrow;
    this.lineBreak = lineBreak;
    this.closing = closing;
  }

  /** Prints the diagram's source, as it is or as the key {@code diagram} of a JSON object. */
  public void print(FlowAnalysis flows, boolean json, StreamedResult out) {
    if (json) {
      FlowDocument.open(out).add(",\"diagram\":\"" + escaped(opening));
      draw(flows, line -> out.add("\\n" + escaped(line)));
      out.add("\"}").endLine();
    } else {
      out.add(opening).endLine();
      draw(flows, line -> out.add(line).endLine());
    }
  }

  private static String escaped(String line) {
    String quoted = StreamedResult.quoted(line);
    return quoted.substring(1, quoted.length() - 1);
  }

  /** Gives the lines after the first. */
  private void draw(FlowAnalysis flows, Consumer<String> lines) {
    Map<Set<String>, List<Participant>> writers = new LinkedHashMap<>();
    for (Participant participant : flows.participants) {
      List<String> lifted = participant.declassifiable(flows.tags);
      lines.accept(
          lifted.isEmpty()
              ? (participant.isPort ? port : unit)
                  .formatted("p" + participant.number, participant.name)
              : declassifier.formatted(
                  "p" + participant.number,
                  participant.name + lineBreak + "declassifies " + String.join(", ", lifted)));
      if (participant.sends) {
        writers
            .computeIfAbsent(participant.leastSecrecy(), secrecy -> new ArrayList<>())
            .add(participant);
      }
    }
    int labels = 0;
    for (Map.Entry<Set<String>, List<Participant>> entry : writers.entrySet()) {
      String id = "s" + labels++;
      Set<String> secrecy = entry.getKey();
      lines.accept(
          label.formatted(
              id, secrecy.isEmpty() ? "public" : "secret to " + String.join(", ", secrecy)));
      entry.getValue().forEach(writer -> lines.accept("  p" + writer.number + arrow + id));
      for (Participant reader : flows.readersOf(secrecy, entry.getValue())) {
        lines.accept("  " + id + arrow + "p" + reader.number);
      }
    }
    if (!closing.isEmpty()) {
      lines.accept(closing);
    }
  }
}
