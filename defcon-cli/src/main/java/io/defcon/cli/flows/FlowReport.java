package io.defcon.cli.flows;

import io.defcon.cli.flows.FlowAnalysis.Learner;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The flows as text. */
public final class FlowReport {
  /** Each of N tenants is never learnt by N others, and nobody would read so many names. */
  private static final int MAX_NEVER = 1_000;

  private final FlowAnalysis flows;
  private final StreamedResult out;
  private final boolean brief;
  private final NameList parties;
  private final long receiverCount;
  private boolean begun;

  private FlowReport(FlowAnalysis flows, boolean brief, StreamedResult out) {
    this.flows = flows;
    this.brief = brief;
    this.out = out;
    parties = new NameList(out, flows.participants, ", ", name -> name);
    receiverCount = flows.participants.stream().filter(participant -> participant.receives).count();
  }

  /** Prints them. A brief report never names those who can never learn a thing. */
  public static void print(FlowAnalysis flows, boolean brief, StreamedResult out) {
    FlowReport report = new FlowReport(flows, brief, out);
    flows.tags.forEach(report::tag);
    flows.inputs().forEach(report::input);
    if (!report.begun) {
      out.add("There are no tags and no inputs, so every unit can tell every other anything.")
          .endLine();
    }
  }

  private void tag(String tag) {
    List<Learner> learners = flows.learnersOf(tag);
    heading("Tag " + tag);
    if (learners.isEmpty()) {
      out.add("  nobody could read a secret under it").endLine();
    } else {
      learners(learners);
      line("can declassify", flows.declassifiersOf(tag));
    }
    line("can endorse", flows.endorsersOf(tag));
  }

  private void input(Participant port) {
    List<Learner> learners = flows.learnersOf(port);
    Set<String> secrecy = port.leastSecrecy();
    heading(
        "Input "
            + port.name
            + (secrecy.isEmpty() ? ", public" : ", secret to " + String.join(" and ", secrecy)));
    learners(learners);
  }

  private void heading(String text) {
    (begun ? out.endLine() : out).add(text).endLine();
    begun = true;
  }

  private void learners(List<Learner> learners) {
    line(
        "can read", learners.stream().filter(Learner::isDirect).map(Learner::participant).toList());
    Map<String, List<Participant>> byRoutes = new LinkedHashMap<>();
    // Learners share their lists of routes, and each list is spelt once.
    IdentityHashMap<List<Set<String>>, List<Participant>> byList = new IdentityHashMap<>();
    for (Learner learner : learners) {
      if (!learner.isDirect()) {
        byList
            .computeIfAbsent(
                learner.routes(),
                routes -> byRoutes.computeIfAbsent(spell(routes), any -> new ArrayList<>()))
            .add(learner.participant());
      }
    }
    byRoutes.forEach((routes, participants) -> line("can learn through " + routes, participants));
    long never = receiverCount - learners.size();
    out.add("  can never learn: ");
    if (never == 0) {
      out.add("(nobody)");
    } else if (brief || never > MAX_NEVER) {
      out.add("(everyone else: " + never + ")");
    } else {
      parties.writeAllBut(learners.stream().map(Learner::participant).toList());
    }
    out.endLine();
  }

  private static String spell(List<Set<String>> routes) {
    return routes.stream()
        .map(route -> String.join(" and ", route))
        .collect(Collectors.joining(", or "));
  }

  private void line(String title, List<Participant> participants) {
    out.add("  " + title + ": " + (participants.isEmpty() ? "(nobody)" : ""));
    parties.write(participants);
    out.endLine();
  }
}
