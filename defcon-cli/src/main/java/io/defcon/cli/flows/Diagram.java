package io.defcon.cli.flows;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The flows as a graph: from each writer to the least secrecy that it can write at, and from there
 * to all who can read that. Names hold no character that either language would act on.
 */
public enum Diagram {
  MERMAID(
      "flowchart LR",
      "  %s[\"%s\"]",
      "  %s{{\"%s\"}}",
      "  %s[/\"%s\"/]",
      "  %s([\"%s\"])",
      "  %s --> %s",
      "<br>",
      ""),
  DOT(
      "digraph flows { rankdir=LR",
      "  %s [shape=box label=\"%s\"]",
      "  %s [shape=hexagon label=\"%s\"]",
      "  %s [shape=parallelogram label=\"%s\"]",
      "  %s [shape=ellipse label=\"%s\"]",
      "  %s -> %s",
      "\\n",
      "}");

  private final String opening;
  private final String unit;
  private final String declassifier;
  private final String port;
  private final String label;
  private final String edge;
  private final String lineBreak;
  private final String closing;

  Diagram(
      String opening,
      String unit,
      String declassifier,
      String port,
      String label,
      String edge,
      String lineBreak,
      String closing) {
    this.opening = opening;
    this.unit = unit;
    this.declassifier = declassifier;
    this.port = port;
    this.label = label;
    this.edge = edge;
    this.lineBreak = lineBreak;
    this.closing = closing;
  }

  /** The diagram's source. */
  public List<String> draw(Flows flows) {
    List<String> lines = new ArrayList<>(List.of(opening));
    Map<Set<String>, List<Integer>> writers = new LinkedHashMap<>();
    List<Party> parties = flows.parties;
    for (int i = 0; i < parties.size(); i++) {
      Party party = parties.get(i);
      List<String> lifted = flows.tags.stream().filter(party::canDeclassify).toList();
      lines.add(
          lifted.isEmpty()
              ? (party.isPort ? port : unit).formatted("p" + i, party.name)
              : declassifier.formatted(
                  "p" + i, party.name + lineBreak + "declassifies " + String.join(", ", lifted)));
      if (party.sends) {
        writers.computeIfAbsent(party.leastSecrecy(), secrecy -> new ArrayList<>()).add(i);
      }
    }
    int labels = 0;
    for (Map.Entry<Set<String>, List<Integer>> entry : writers.entrySet()) {
      String id = "s" + labels++;
      Set<String> secrecy = entry.getKey();
      lines.add(
          label.formatted(
              id, secrecy.isEmpty() ? "public" : "secret to " + String.join(", ", secrecy)));
      entry.getValue().forEach(writer -> lines.add(edge.formatted("p" + writer, id)));
      for (int i = 0; i < parties.size(); i++) {
        Party reader = parties.get(i);
        if (entry.getValue().stream()
            .anyMatch(writer -> reader.canRead(secrecy, parties.get(writer)))) {
          lines.add(edge.formatted(id, "p" + i));
        }
      }
    }
    if (!closing.isEmpty()) {
      lines.add(closing);
    }
    return lines;
  }
}
