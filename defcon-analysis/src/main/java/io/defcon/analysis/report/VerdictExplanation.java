package io.defcon.analysis.report;

import io.defcon.analysis.graph.Analysis;
import io.defcon.analysis.graph.CallNode;
import io.defcon.analysis.graph.ClearedTarget;
import io.defcon.analysis.jdk.JavaBase;
import io.defcon.analysis.rules.Rule;
import io.defcon.analysis.rules.Verb;
import io.defcon.isolation.internal.policy.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/** Why a member has its verdict, with the call paths that show it. */
public final class VerdictExplanation {
  private final Analysis analysis;
  private final List<String> lines = new ArrayList<>();

  private VerdictExplanation(Analysis analysis) {
    this.analysis = analysis;
  }

  /**
   * The declarations that {@code class#name} means, inherited ones included. The name may go on
   * with the start of a descriptor.
   *
   * @throws IllegalArgumentException if there are none
   */
  public static List<Member> find(JavaBase base, String query) {
    String[] halves = query.split("#", -1);
    if (halves.length != 2 || halves[1].isEmpty()) {
      throw new IllegalArgumentException(
          "Write the member as CLASS#NAME, such as java.lang.System#getenv or 'java.util.Random#<init>'.");
    }
    String type = halves[0].replace('.', '/');
    if (!base.pool().isOwn(type)) {
      throw new IllegalArgumentException(
          halves[0]
              + " is not a class of java.base. Write a nested class with a $. All other modules are denied.");
    }
    String name = halves[1].replaceFirst("\\(.*", "");
    List<Member> found =
        base.pool().hierarchy(base.type(type)).stream()
            .flatMap(JavaBase::members)
            .filter(
                member -> member.name().equals(name) && member.signature().startsWith(halves[1]))
            .flatMap(
                member -> base.pool().resolve(new Member(type, name, member.descriptor())).stream())
            .filter(member -> base.is(member, Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED))
            .distinct()
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          halves[0] + " has no public or protected member " + halves[1] + ". Check the spelling.");
    }
    return found;
  }

  /** The lines. */
  public static List<String> of(Analysis analysis, Member member) {
    VerdictExplanation explanation = new VerdictExplanation(analysis);
    explanation.explain(member);
    return explanation.lines;
  }

  private void explain(Member member) {
    String name = member.owner().replace('/', '.') + "#" + member.signature();
    if (!analysis.members().contains(member)) {
      Rule advice = analysis.rules().advice(member);
      lines.add(name + ": DENY");
      lines.add("  It is no candidate: " + advice.reason() + "; " + advice.instead() + ".");
      cite(Verb.EXCEPT, member);
      return;
    }
    lines.add(name + ": " + analysis.kind(member));
    Stream.of(Verb.DENY, Verb.INTERCEPT, Verb.GUARD).forEach(verb -> cite(verb, member));
    List<CallNode> path = analysis.pathToTarget(member);
    if (!path.isEmpty()) {
      lines.add("  Because " + analysis.describe(path.get(path.size() - 1)) + ":");
      path.stream().map(CallNode::toString).distinct().forEach(step -> lines.add("    " + step));
    } else {
      listReviews(member);
    }
  }

  private void cite(Verb verb, Member member) {
    Rule rule = analysis.rules().find(verb, member, null);
    if (rule != null) {
      lines.add("  By " + rule + ": " + rule.reason());
    }
  }

  /** Each reviewed rule that the verdict rests on, with a shortest way to where it was needed. */
  private void listReviews(Member member) {
    Map<CallNode, CallNode> reached = analysis.reachedFrom(List.of(member));
    Set<Rule> cited = new HashSet<>();
    for (CallNode node : reached.keySet()) {
      for (ClearedTarget cleared : analysis.clearedIn(node)) {
        Rule rule = cleared.rule();
        if (rule != null && cited.add(rule)) {
          Deque<CallNode> path = new ArrayDeque<>(List.of(cleared.what()));
          for (CallNode step = node;
              step != null;
              step = step.equals(reached.get(step)) ? null : reached.get(step)) {
            path.addFirst(step);
          }
          lines.add("  It rests on " + rule + ": " + rule.reason());
          lines.add(
              "    "
                  + path.stream()
                      .map(CallNode::toString)
                      .distinct()
                      .collect(Collectors.joining(" > ")));
        }
      }
    }
    if (!reached.isEmpty() && cited.isEmpty()) {
      lines.add("  It reaches no target but those that the heuristics clear.");
    }
  }
}
