package io.defcon.analysis.report;

import io.defcon.analysis.graph.Analysis;
import io.defcon.analysis.graph.CallNode;
import io.defcon.analysis.jdk.Fact;
import io.defcon.analysis.jdk.JavaBase;
import io.defcon.analysis.rules.Rule;
import io.defcon.analysis.rules.Verb;
import io.defcon.isolation.internal.policy.JdkFingerprint;
import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Writes an analysis as a verdict file, in the format that defcon-isolation reads. */
public final class VerdictWriter {
  private static final int WIDTH = 110;

  private final Analysis analysis;
  private final StringBuilder text = new StringBuilder();

  private VerdictWriter(Analysis analysis) {
    this.analysis = analysis;
  }

  /** The file's text. */
  public static String write(Analysis analysis) {
    VerdictWriter writer = new VerdictWriter(analysis);
    writer.writeHead();
    Map<String, List<Member>> members =
        analysis.members().stream().collect(Collectors.groupingBy(Member::owner));
    analysis
        .classes()
        .forEach(type -> writer.writeClass(type, members.getOrDefault(type, List.of())));
    return writer.text.toString();
  }

  private void writeHead() {
    SortedSet<String> reachable = reachable();
    line("defcon-verdicts 1");
    line("# Made by 'bin/analyse generate'. To change it, change the rules in defcon-analysis.");
    line("jdk " + Runtime.version().feature());
    line("build " + JdkFingerprint.of(reachable) + " " + Runtime.version());
    line("");
    for (Rule advice : analysis.rules().all(Verb.ADVICE)) {
      line(
          "advice "
              + String.join(" ", advice.names())
              + " | "
              + advice.reason()
              + " | "
              + advice.instead());
    }
    line("");
    Map<String, List<String>> byPackage = new TreeMap<>();
    for (String name : reachable) {
      int dot = name.lastIndexOf('.');
      byPackage
          .computeIfAbsent(name.substring(0, dot), key -> new ArrayList<>())
          .add(name.substring(dot + 1));
    }
    byPackage.forEach((name, classes) -> wrap("reachable " + name, classes));
  }

  /**
   * The classes whose code or fields a usable member can reach, and those behind trusted methods.
   */
  private SortedSet<String> reachable() {
    List<Member> usable =
        analysis.members().stream()
            .filter(member -> analysis.kind(member) != Verdict.Kind.DENY)
            .toList();
    SortedSet<String> names = new TreeSet<>();
    analysis.reachedFrom(usable).keySet().stream()
        .filter(node -> node.kind() != CallNode.Kind.DISPATCH)
        .forEach(node -> names.add(node.member().owner().replace('/', '.')));
    for (ClassNode type : analysis.base().pool().ownClasses()) {
      if (JavaBase.hasInitialiser(type)
          && analysis.rules().say(Verb.INITIALISE, Fact.type(type.name))) {
        names.add(type.name.replace('/', '.'));
      }
    }
    return names;
  }

  private void writeClass(String type, List<Member> members) {
    line("");
    line("class " + type.replace('/', '.') + (analysis.isExtendable(type) ? " extendable" : ""));
    wrap(
        "  allow",
        having(Verdict.Kind.ALLOW, members)
            .map(member -> areAllAllowed(type, member.name()) ? member.name() : member.signature())
            .distinct()
            .toList());
    wrap("  intercept", having(Verdict.Kind.INTERCEPT, members).map(Member::signature).toList());
    having(Verdict.Kind.DENY, members)
        .forEach(member -> line("  deny " + member.signature() + " | " + denial(member)));
  }

  private Stream<Member> having(Verdict.Kind kind, List<Member> members) {
    return members.stream().filter(member -> analysis.kind(member) == kind);
  }

  /** A bare name stands for all overloads that the JVM would let a unit call. */
  private boolean areAllAllowed(String type, String name) {
    JavaBase base = analysis.base();
    return JavaBase.members(base.type(type))
        .filter(
            member ->
                member.name().equals(name)
                    && base.is(member, Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED))
        .allMatch(
            member ->
                analysis.members().contains(member) && analysis.kind(member) == Verdict.Kind.ALLOW);
  }

  private String denial(Member member) {
    Rule rule = analysis.rules().find(Verb.DENY, member, null);
    if (rule != null) {
      return rule.reason() + " | " + rule.instead();
    }
    List<CallNode> path = analysis.pathToTarget(member);
    String through =
        path.subList(0, path.size() - 1).stream()
            .map(CallNode::toString)
            .filter(step -> !step.equals(member.toString()))
            .distinct()
            .collect(Collectors.joining(" > "));
    return analysis.describe(path.get(path.size() - 1))
        + " | "
        + analysis.rules().advice(member).instead()
        + (through.isEmpty() ? "" : " | " + through);
  }

  private void wrap(String start, List<String> words) {
    StringBuilder line = new StringBuilder();
    for (String word : words) {
      if (!line.isEmpty() && start.length() + line.length() + word.length() >= WIDTH) {
        line(start + line);
        line.setLength(0);
      }
      line.append(' ').append(word);
    }
    if (!line.isEmpty()) {
      line(start + line);
    }
  }

  private void line(String line) {
    text.append(line).append('\n');
  }
}
