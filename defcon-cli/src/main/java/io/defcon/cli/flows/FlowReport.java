package io.defcon.cli.flows;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.defcon.cli.text.Console;
import io.defcon.cli.text.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The flows as text and as JSON. */
public final class FlowReport {
  private final Flows flows;
  private final List<String> lines = new ArrayList<>();
  private final ObjectNode document = Console.document();

  private FlowReport(Flows flows) {
    this.flows = flows;
  }

  /** Prints them. */
  public static void print(Flows flows, Console console) {
    FlowReport report = new FlowReport(flows);
    ObjectNode tags = report.document.putObject("tags");
    flows.tags.forEach(tag -> report.tag(tag, tags.putObject(tag)));
    ObjectNode inputs = report.document.putObject("inputs");
    flows.parties.stream()
        .filter(party -> party.isPort && party.sends)
        .forEach(port -> report.input(port, inputs.putObject(port.name)));
    console.result(
        report.lines.isEmpty()
            ? List.of(
                "There are no tags and no inputs, so every unit can tell every other anything.")
            : report.lines,
        report.document);
  }

  private void tag(String tag, ObjectNode json) {
    heading("Tag " + tag);
    int first = lines.size();
    List<Flows.Learner> learners = flows.learnersOf(tag);
    learners(learners, json);
    names("can declassify", json.putArray("declassifiers"), party -> party.canDeclassify(tag));
    if (learners.isEmpty()) {
      lines.subList(first, lines.size()).clear();
      lines.add("  nobody could read a secret under it");
    }
    names("can endorse", json.putArray("endorsers"), party -> party.canEndorse(tag));
  }

  private void input(Party port, ObjectNode json) {
    Set<String> secrecy = port.leastSecrecy();
    heading(
        "Input "
            + port.name
            + (secrecy.isEmpty() ? ", public" : ", secret to " + String.join(" and ", secrecy)));
    learners(flows.learnersOf(port), json);
  }

  private void heading(String text) {
    lines.addAll(lines.isEmpty() ? List.of(text) : List.of("", text));
  }

  private void learners(List<Flows.Learner> learners, ObjectNode json) {
    ArrayNode readers = json.putArray("readers");
    ObjectNode indirect = json.putObject("throughDeclassifiers");
    Map<String, List<String>> byRoute = new LinkedHashMap<>();
    Set<Party> reached = new HashSet<>();
    List<String> direct = new ArrayList<>();
    for (Flows.Learner learner : learners) {
      String name = learner.party().name;
      reached.add(learner.party());
      if (learner.isDirect()) {
        direct.add(name);
        readers.add(name);
      } else {
        indirect.set(name, Json.MAPPER.valueToTree(learner.routes()));
        byRoute
            .computeIfAbsent(
                learner.routes().stream()
                    .map(route -> String.join(" and ", route))
                    .collect(Collectors.joining(", or ")),
                route -> new ArrayList<>())
            .add(name);
      }
    }
    line("can read", direct);
    byRoute.forEach((route, names) -> line("can learn through " + route, names));
    names(
        "can never learn",
        json.putArray("never"),
        party -> party.receives && !reached.contains(party));
  }

  private void names(String title, ArrayNode json, Predicate<Party> test) {
    List<String> names = flows.parties.stream().filter(test).map(party -> party.name).toList();
    names.forEach(json::add);
    line(title, names);
  }

  private void line(String title, List<String> names) {
    lines.add("  " + title + ": " + (names.isEmpty() ? "(nobody)" : String.join(", ", names)));
  }
}
