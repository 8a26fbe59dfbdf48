package io.defcon.analysis.graph;

import io.defcon.analysis.jdk.JavaBase;
import io.defcon.analysis.rules.Rules;
import io.defcon.analysis.rules.Verb;
import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.verify.ClassPool;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** Which methods a call can mean, and which of them are contract methods. */
final class CallResolver {
  private final JavaBase base;
  private final ClassPool pool;
  private final Rules rules;
  private final Map<String, Set<Member>> contracts = new HashMap<>();

  CallResolver(JavaBase base, Rules rules) {
    this.base = base;
    this.pool = base.pool();
    this.rules = rules;
  }

  /** The declarations that a reference means. A handle's methods take any descriptor. */
  List<Member> resolve(Member reference) {
    List<Member> found = pool.resolve(reference);
    if (found.isEmpty() && reference.owner().matches("java/lang/invoke/(Var|Method)Handle")) {
      return JavaBase.members(base.type(reference.owner()))
          .filter(member -> member.name().equals(reference.name()))
          .toList();
    }
    return found;
  }

  /** The methods with code, native or not, that an object of a type runs for a call. */
  List<Member> select(String type, Member call) {
    return pool.resolve(new Member(type, call.name(), call.descriptor())).stream()
        .filter(method -> !base.is(method, Opcodes.ACC_ABSTRACT))
        .toList();
  }

  /** Whether a call that names a class and resolves to a method can only run that method. */
  boolean isFixed(String named, Member method) {
    return base.is(method, Opcodes.ACC_FINAL | Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC)
        || method.name().equals("<init>")
        || named.startsWith("[")
        || ClassPool.has(base.type(named).access, Opcodes.ACC_FINAL);
  }

  /** Whether every object that a call could be made on has been charged with it. */
  boolean isContract(Member call) {
    return contractMethods(call.owner()).contains(call);
  }

  /**
   * A type's overridable methods that a contract type declares, each with that type as its owner.
   * One that a rule denies is left out: no unit can call it, and a call from the JDK is a target.
   */
  Set<Member> contractMethods(String type) {
    return contracts.computeIfAbsent(
        type,
        name -> {
          Set<Member> methods = new LinkedHashSet<>();
          for (ClassNode parent : pool.hierarchy(base.type(name))) {
            JavaBase.members(parent)
                .filter(
                    method ->
                        !method.isField()
                            && !isFixed(ClassPool.OBJECT, method)
                            && rules.say(Verb.CONTRACT, method)
                            && !rules.say(Verb.DENY, method))
                .forEach(
                    method -> methods.add(new Member(name, method.name(), method.descriptor())));
          }
          return methods;
        });
  }
}
