package io.defcon.analysis.graph;

import static java.util.Objects.requireNonNull;

import io.defcon.analysis.graph.CallNode.Kind;
import io.defcon.analysis.jdk.Fact;
import io.defcon.analysis.jdk.FactExtractor;
import io.defcon.analysis.jdk.JavaBase;
import io.defcon.analysis.jdk.StaticObjects;
import io.defcon.analysis.rules.Rule;
import io.defcon.analysis.rules.Rules;
import io.defcon.analysis.rules.Verb;
import io.defcon.isolation.internal.policy.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/**
 * All that some roots can reach in the JDK.
 *
 * <p>A call to a <em>contract</em> method, such as {@code toString} or {@code List.add}, has no
 * edge. Whoever brings an object into being is charged with its contract methods instead. If that
 * fails, nothing that is allowed can make such an object, so no allowed call can be made on one.
 * Other virtual calls go to every type that reachable code instantiates (rapid type analysis).
 *
 * <p>An edge that a heuristic or a reviewed rule clears is left out, and noted as a {@link
 * ClearedTarget}.
 */
final class CallGraph {
  private final JavaBase base;
  private final FactExtractor facts;
  private final Rules rules;
  private final CallResolver resolver;
  private final Map<CallNode, Set<CallNode>> edges = new LinkedHashMap<>();
  private final Deque<CallNode> unexpanded = new ArrayDeque<>();
  private final Map<String, List<String>> instantiatedBelow = new HashMap<>();
  private final Map<String, List<CallNode>> dispatchesOn = new HashMap<>();
  private final Map<Fact, StaticObjects> staticObjects = new HashMap<>();
  private final Map<CallNode, Set<ClearedTarget>> cleared = new HashMap<>();
  private final Map<Member, String> changes = new HashMap<>();

  CallGraph(JavaBase base, FactExtractor facts, Rules rules) {
    this.base = base;
    this.facts = facts;
    this.rules = rules;
    this.resolver = new CallResolver(base, rules);
  }

  /** What a unit can set going by using a member. */
  List<CallNode> roots(Member member) {
    List<CallNode> roots = new ArrayList<>();
    if (member.isField()) {
      if (base.is(member, Opcodes.ACC_STATIC)) {
        // No reviewed rule applies here: one vouches for the JDK's use of a field, not for a
        // unit's.
        roots.add(
            new CallNode(
                isConstant(new Fact(Fact.Kind.READ, member)) ? Kind.CONSTANT : Kind.STATIC_READ,
                member));
      }
    } else {
      if (!base.is(member, Opcodes.ACC_ABSTRACT)) {
        roots.add(new CallNode(Kind.BODY, member));
      }
      if (member.name().equals("<init>")) {
        roots.add(object(member.owner()));
      } else if (!resolver.isFixed(member.owner(), member) && !resolver.isContract(member)) {
        roots.add(new CallNode(Kind.DISPATCH, member));
      }
    }
    roots.forEach(this::add);
    return roots;
  }

  /** The node for a type that units extend or implement, or that the JDK allocates. */
  CallNode object(String type) {
    return add(new CallNode(Kind.OBJECT, Fact.type(type)));
  }

  /** Follows everything from the roots. The result is each node's successors. */
  Map<CallNode, Set<CallNode>> complete() {
    for (CallNode node = unexpanded.poll(); node != null; node = unexpanded.poll()) {
      switch (node.kind()) {
        case BODY -> expandBody(node);
        case DISPATCH -> expandDispatch(node);
        case OBJECT -> expandObject(node);
        case CONSTANT -> expandConstant(node);
        default -> {}
      }
    }
    return edges;
  }

  /** What was cleared in one node's code. */
  Set<ClearedTarget> clearedIn(CallNode node) {
    return cleared.getOrDefault(node, Set.of());
  }

  /** How a static field that is a target can change. */
  String changeOf(Member field) {
    return changes.getOrDefault(field, "is reassigned");
  }

  private CallNode add(CallNode node) {
    if (edges.putIfAbsent(node, new LinkedHashSet<>()) == null) {
      unexpanded.add(node);
    }
    return node;
  }

  private void link(CallNode from, CallNode to) {
    requireNonNull(edges.get(from)).add(add(to));
  }

  /** Links to a target, unless a rule with the verb clears it. Returns whether one did. */
  private boolean clearOrLink(CallNode from, Kind kind, Member subject, Verb verb) {
    Rule rule = rules.find(verb, subject, from.member());
    if (rule == null) {
      link(from, new CallNode(kind, subject));
    } else {
      clear(from, new CallNode(kind, subject), rule);
    }
    return rule != null;
  }

  private void clear(CallNode in, CallNode what, @Nullable Rule rule) {
    cleared.computeIfAbsent(in, key -> new LinkedHashSet<>()).add(new ClearedTarget(what, rule));
  }

  private void expandBody(CallNode node) {
    Member method = node.member();
    if (rules.say(Verb.DENY, method)) {
      link(node, new CallNode(Kind.DENIED, method));
    } else if (isCut(node, method, null)) {
      return;
    } else if (base.is(method, Opcodes.ACC_NATIVE)) {
      clearOrLink(node, Kind.NATIVE, method, Verb.NATIVE);
    } else {
      facts.of(method).forEach(fact -> follow(node, fact));
    }
  }

  /** Whether a rule says not to look into a method. What a trusted one returns is still charged. */
  private boolean isCut(CallNode node, Member method, @Nullable Member caller) {
    Rule never = rules.find(Verb.NEVER, method, caller);
    Rule rule = never != null ? never : rules.find(Verb.TRUST, method, caller);
    if (rule == null) {
      return false;
    }
    clear(node, new CallNode(Kind.BODY, method), rule);
    Type result = Type.getReturnType(method.descriptor());
    result = result.getSort() == Type.ARRAY ? result.getElementType() : result;
    if (never == null && result.getSort() == Type.OBJECT) {
      link(node, object(result.getInternalName()));
    }
    if (rule.saysWhatItMakes()) {
      base.pool().ownClasses().stream()
          .filter(type -> rule.makes(Fact.type(type.name)))
          .forEach(type -> link(node, object(type.name)));
    }
    return true;
  }

  private void follow(CallNode node, Fact fact) {
    Member subject = fact.subject();
    boolean comesAlive = fact.kind() == Fact.Kind.ALLOCATE || fact.kind() == Fact.Kind.READ;
    if (comesAlive && rules.find(Verb.NEVER, subject, node.member()) != null) {
      return;
    }
    switch (fact.kind()) {
      case CALL, VIRTUAL_CALL -> followCall(node, subject, fact.kind() == Fact.Kind.VIRTUAL_CALL);
      case ALLOCATE -> link(node, object(subject.owner()));
      case READ, READ_TABLE ->
          followRead(node, new Fact(fact.kind(), resolver.resolve(subject).get(0)));
      case WRITE ->
          clearOrLink(node, Kind.STATIC_WRITE, resolver.resolve(subject).get(0), Verb.CACHE);
      case LOCK_THIS -> clear(node, new CallNode(Kind.LOCK, subject), null);
      case LOCK_OTHER -> clearOrLink(node, Kind.LOCK, subject, Verb.LOCK);
      case UNKNOWN -> link(node, new CallNode(Kind.UNKNOWN, subject));
      case LAMBDA -> {}
    }
  }

  private void followCall(CallNode node, Member call, boolean virtual) {
    List<Member> declared = resolver.resolve(call);
    if (declared.isEmpty()) {
      link(node, new CallNode(Kind.UNKNOWN, call));
    }
    for (Member method : declared) {
      boolean fixed = !virtual || resolver.isFixed(call.owner(), method);
      if ((!fixed && resolver.isContract(call)) || isCut(node, method, node.member())) {
        continue;
      }
      if (base.is(method, Opcodes.ACC_NATIVE) && fixed && !rules.say(Verb.DENY, method)) {
        clearOrLink(node, Kind.NATIVE, method, Verb.NATIVE);
      } else if (rules.say(Verb.DENY, method)) {
        link(node, new CallNode(Kind.DENIED, method));
      } else {
        link(node, fixed ? new CallNode(Kind.BODY, method) : new CallNode(Kind.DISPATCH, call));
      }
    }
  }

  private void followRead(CallNode node, Fact read) {
    Member field = read.subject();
    if (isConstant(read)) {
      clear(node, new CallNode(Kind.STATIC_READ, field), null);
    } else if (!clearOrLink(
        node,
        Kind.STATIC_READ,
        field,
        rules.find(Verb.CACHE, field, node.member()) != null ? Verb.CACHE : Verb.STATIC)) {
      return;
    }
    link(node, new CallNode(Kind.CONSTANT, field));
  }

  private boolean isConstant(Fact read) {
    String change = objectsUnder(read).change();
    if (change != null) {
      changes.put(read.subject(), change);
    }
    return change == null;
  }

  private StaticObjects objectsUnder(Fact read) {
    return staticObjects.computeIfAbsent(
        read,
        key ->
            new StaticObjects(
                base,
                read.subject(),
                read.kind() == Fact.Kind.READ_TABLE,
                member -> rules.say(Verb.IMMUTABLE, member)));
  }

  /** It cannot be told which of a class's lambdas an object is, so all of them count. */
  private void expandConstant(CallNode node) {
    StaticObjects objects = objectsUnder(new Fact(Fact.Kind.READ, node.member()));
    objects.types().forEach(type -> follow(node, new Fact(Fact.Kind.ALLOCATE, Fact.type(type))));
    for (String host : objects.lambdaHosts()) {
      JavaBase.members(base.type(host))
          .filter(
              method ->
                  !method.isField() && !base.is(method, Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE))
          .flatMap(method -> facts.of(method).stream())
          .filter(fact -> fact.kind() == Fact.Kind.LAMBDA)
          .forEach(lambda -> followCall(node, lambda.subject(), true));
    }
  }

  private void expandObject(CallNode node) {
    String type = node.member().owner();
    for (Member contract : resolver.contractMethods(type)) {
      resolver
          .select(type, contract)
          .forEach(method -> link(node, new CallNode(Kind.BODY, method)));
    }
    for (ClassNode parent : base.pool().hierarchy(base.type(type))) {
      instantiatedBelow.computeIfAbsent(parent.name, key -> new ArrayList<>()).add(type);
      dispatchesOn.getOrDefault(parent.name, List.of()).forEach(call -> linkSelected(call, type));
    }
  }

  private void expandDispatch(CallNode node) {
    String owner = node.member().owner();
    dispatchesOn.computeIfAbsent(owner, key -> new ArrayList<>()).add(node);
    instantiatedBelow.getOrDefault(owner, List.of()).forEach(type -> linkSelected(node, type));
    // A subclass in another package does not override a method that has package access.
    resolver.select(owner, node.member()).stream()
        .filter(method -> !base.is(method, Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED))
        .forEach(method -> link(node, new CallNode(Kind.BODY, method)));
  }

  private void linkSelected(CallNode call, String type) {
    resolver
        .select(type, call.member())
        .forEach(method -> link(call, new CallNode(Kind.BODY, method)));
  }
}
