package io.defcon.analysis.graph;

import static java.util.Objects.requireNonNull;

import io.defcon.analysis.jdk.Fact;
import io.defcon.analysis.jdk.FactExtractor;
import io.defcon.analysis.jdk.HeapReader;
import io.defcon.analysis.jdk.JavaBase;
import io.defcon.analysis.rules.Rules;
import io.defcon.analysis.rules.Verb;
import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.verify.ClassPool;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** The verdict on each candidate member of the running JDK, with its evidence. */
public final class Analysis {
  private static final Comparator<Member> ORDER =
      Comparator.comparing(Member::owner)
          .thenComparing(Member::name)
          .thenComparing(Member::descriptor);

  private final JavaBase base;
  private final Rules rules;
  private final CallGraph graph;
  private final SortedMap<Member, List<CallNode>> roots = new TreeMap<>(ORDER);
  private final SortedSet<String> classes = new TreeSet<>();
  private final Map<String, CallNode> subclasses = new HashMap<>();
  private final Map<CallNode, Set<CallNode>> edges;

  /** For each node that can reach a target, the next on a shortest way there. */
  private final Map<CallNode, CallNode> towardTarget = new HashMap<>();

  /** Runs it with the project's rules. */
  public static Analysis of(JavaBase base) throws IOException {
    try (FactExtractor facts = new FactExtractor(base)) {
      return new Analysis(base, facts, Rules.shipped());
    }
  }

  /** Runs it. */
  public Analysis(JavaBase base, FactExtractor facts, Rules rules) {
    this.base = base;
    this.rules = rules;
    this.graph = new CallGraph(base, facts, rules);
    HeapReader.open();
    base.pool().ownClasses().stream().filter(this::isApi).forEach(this::addCandidates);
    edges = graph.complete();
    searchBackward();
  }

  private boolean isApi(ClassNode type) {
    String name = type.name;
    int nested = name.lastIndexOf('$');
    return ClassPool.has(type.access, Opcodes.ACC_PUBLIC)
        && name.startsWith("java/")
        && (nested < 0 || isApi(base.type(name.substring(0, nested))));
  }

  /** A public class can inherit members from one that is not, and references resolve to those. */
  private void addCandidates(ClassNode type) {
    Member whole = Fact.type(type.name);
    boolean all = isCandidate(whole);
    for (ClassNode declaring : base.pool().hierarchy(type)) {
      if (declaring == type || (all && !isApi(declaring))) {
        JavaBase.members(declaring)
            .filter(
                member ->
                    base.is(member, Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)
                        && !(declaring != type && member.name().equals("<init>")))
            .filter(
                member -> isCandidate(new Member(type.name, member.name(), member.descriptor())))
            .forEach(this::addCandidate);
      }
    }
    if (all) {
      classes.add(type.name);
    }
    if (classes.contains(type.name)
        && !ClassPool.has(type.access, Opcodes.ACC_FINAL)
        && type.permittedSubclasses == null
        && rules.say(Verb.EXTENDABLE, whole)) {
      subclasses.put(type.name, graph.object(type.name));
    }
  }

  private boolean isCandidate(Member member) {
    return rules.say(Verb.CANDIDATE, member) && !rules.say(Verb.EXCEPT, member);
  }

  private void addCandidate(Member member) {
    classes.add(member.owner());
    roots.computeIfAbsent(
        member,
        key ->
            rules.say(Verb.INTERCEPT, key) || rules.say(Verb.DENY, key)
                ? List.of()
                : graph.roots(key));
  }

  private void searchBackward() {
    Map<CallNode, List<CallNode>> callers = new HashMap<>();
    edges.forEach(
        (from, all) ->
            all.forEach(to -> callers.computeIfAbsent(to, key -> new ArrayList<>()).add(from)));
    Deque<CallNode> open =
        new ArrayDeque<>(edges.keySet().stream().filter(node -> node.kind().isTarget()).toList());
    open.forEach(target -> towardTarget.put(target, target));
    for (CallNode node = open.poll(); node != null; node = open.poll()) {
      for (CallNode caller : callers.getOrDefault(node, List.of())) {
        if (towardTarget.putIfAbsent(caller, node) == null) {
          open.add(caller);
        }
      }
    }
  }

  /** The classes that units may name. */
  public SortedSet<String> classes() {
    return classes;
  }

  /** The candidates, in order. */
  public Set<Member> members() {
    return roots.keySet();
  }

  /**
   * Whether units may extend or implement a class: a rule says so, and all it would inherit is
   * safe.
   */
  public boolean isExtendable(String type) {
    return subclasses.containsKey(type) && !towardTarget.containsKey(subclasses.get(type));
  }

  /** The decision on a candidate. */
  public Verdict.Kind kind(Member member) {
    if (rules.say(Verb.DENY, member) || !pathToTarget(member).isEmpty()) {
      return Verdict.Kind.DENY;
    }
    return rules.say(Verb.INTERCEPT, member) || rules.say(Verb.GUARD, member)
        ? Verdict.Kind.INTERCEPT
        : Verdict.Kind.ALLOW;
  }

  /** A shortest way from a candidate to a target that nothing clears, or none. */
  public List<CallNode> pathToTarget(Member member) {
    return requireNonNull(roots.get(member)).stream()
        .filter(towardTarget::containsKey)
        .map(this::pathFrom)
        .min(Comparator.comparingInt(List::size))
        .orElse(List.of());
  }

  private List<CallNode> pathFrom(CallNode start) {
    List<CallNode> path = new ArrayList<>(List.of(start));
    for (CallNode node = start; !node.kind().isTarget(); path.add(node)) {
      node = requireNonNull(towardTarget.get(node));
    }
    return path;
  }

  /** What is wrong with reaching a target, as a phrase. */
  public String describe(CallNode target) {
    return switch (target.kind()) {
      case NATIVE -> "it can reach the native method " + target;
      case STATIC_READ ->
          "it can read "
              + target
              + ", which all units share and which "
              + graph.changeOf(target.member());
      case STATIC_WRITE -> "it can write " + target + ", which all units share";
      case LOCK -> "it can take a lock in " + target + " that units could share";
      case DENIED -> "it can reach " + target + ", which is denied";
      default -> "it can reach " + target + ", which the analyser cannot follow";
    };
  }

  /**
   * Each node that these candidates reach, in order of distance, with the one it was reached from.
   */
  public Map<CallNode, CallNode> reachedFrom(Collection<Member> members) {
    Map<CallNode, CallNode> reached = new LinkedHashMap<>();
    members.forEach(
        member -> requireNonNull(roots.get(member)).forEach(root -> reached.put(root, root)));
    Deque<CallNode> open = new ArrayDeque<>(reached.keySet());
    for (CallNode node = open.poll(); node != null; node = open.poll()) {
      for (CallNode next : requireNonNull(edges.get(node))) {
        if (reached.putIfAbsent(next, node) == null) {
          open.add(next);
        }
      }
    }
    return reached;
  }

  /** What was cleared in one node's code. */
  public Set<ClearedTarget> clearedIn(CallNode node) {
    return graph.clearedIn(node);
  }

  /** The JDK that was analysed. */
  public JavaBase base() {
    return base;
  }

  /** The rules that were applied. */
  public Rules rules() {
    return rules;
  }
}
