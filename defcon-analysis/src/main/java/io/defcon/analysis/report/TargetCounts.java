package io.defcon.analysis.report;

import io.defcon.analysis.graph.Analysis;
import io.defcon.analysis.graph.CallNode;
import io.defcon.analysis.graph.ClearedTarget;
import io.defcon.analysis.jdk.JavaBase;
import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;

/** How many of the JDK's ways to share or reach out are left after each step. */
public final class TargetCounts {
  private enum Sort {
    STATIC,
    NATIVE,
    LOCK
  }

  /** From the mildest. A target counts under the worst thing that any use of it needed. */
  private enum Fate {
    HEURISTIC,
    REVIEWED,
    DENIED
  }

  private record Target(Sort sort, Member member) {}

  private final Analysis analysis;
  private final Map<Target, Fate> fates = new HashMap<>();
  private final Set<Member> notLookedInto = new HashSet<>();

  /** Counts. */
  public TargetCounts(Analysis analysis) {
    this.analysis = analysis;
    for (CallNode node : analysis.reachedFrom(analysis.members()).keySet()) {
      note(node, Fate.DENIED);
      for (ClearedTarget cleared : analysis.clearedIn(node)) {
        note(cleared.what(), cleared.rule() == null ? Fate.HEURISTIC : Fate.REVIEWED);
        if (cleared.what().kind() == CallNode.Kind.BODY) {
          notLookedInto.add(cleared.what().member());
        }
      }
    }
  }

  private void note(CallNode node, Fate fate) {
    Sort sort =
        switch (node.kind()) {
          case STATIC_READ, STATIC_WRITE -> Sort.STATIC;
          case NATIVE -> Sort.NATIVE;
          case LOCK -> Sort.LOCK;
          default -> null;
        };
    if (sort != null) {
      fates.merge(
          new Target(sort, node.member()), fate, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }
  }

  /** The share of the candidate members that are allowed or intercepted, from 0 to 1. */
  public double usable() {
    return 1 - (double) members(Verdict.Kind.DENY) / analysis.members().size();
  }

  private long members(Verdict.Kind kind) {
    return analysis.members().stream().filter(member -> analysis.kind(member) == kind).count();
  }

  private long all(Sort sort) {
    JavaBase base = analysis.base();
    Stream<Member> members = base.pool().ownClasses().stream().flatMap(JavaBase::members);
    return switch (sort) {
      case STATIC ->
          members.filter(member -> member.isField() && base.is(member, Opcodes.ACC_STATIC)).count();
      case NATIVE ->
          members
              .filter(member -> !member.isField() && base.is(member, Opcodes.ACC_NATIVE))
              .count();
      case LOCK -> base.methodsWithLocks();
    };
  }

  private ToLongFunction<Sort> having(Fate... any) {
    return sort ->
        fates.entrySet().stream()
            .filter(
                entry -> entry.getKey().sort() == sort && List.of(any).contains(entry.getValue()))
            .count();
  }

  private static String row(String step, ToLongFunction<Sort> count) {
    long[] counts = Stream.of(Sort.values()).mapToLong(count).toArray();
    return String.format(
        Locale.ROOT,
        "%-34s %,8d %,8d %,8d %,8d%n",
        step,
        counts[0],
        counts[1],
        counts[2],
        LongStream.of(counts).sum());
  }

  /** The table. */
  @Override
  public String toString() {
    return String.format(
            "%-34s %8s %8s %8s %8s%n",
            "JDK " + Runtime.version().feature() + ", java.base",
            "statics",
            "natives",
            "locks",
            "total")
        + row("all targets", this::all)
        + row("reachable from the candidates", having(Fate.values()))
        + row("  cleared by heuristics", having(Fate.HEURISTIC))
        + row("  cleared by a reviewed rule", having(Fate.REVIEWED))
        + row("  left: what reaches it is denied", having(Fate.DENIED))
        + String.format(
            Locale.ROOT,
            "%nmethods reviewed in place of analysis: %,d%ncandidate members: %,d%n  allowed: %,d%n"
                + "  intercepted: %,d%n  denied: %,d%n  usable: %.1f%%%n",
            notLookedInto.size(),
            analysis.members().size(),
            members(Verdict.Kind.ALLOW),
            members(Verdict.Kind.INTERCEPT),
            members(Verdict.Kind.DENY),
            100 * usable());
  }
}
