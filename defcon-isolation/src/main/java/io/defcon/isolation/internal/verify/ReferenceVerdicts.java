package io.defcon.isolation.internal.verify;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.policy.Verdicts;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Type;

/** Gives the verdict on each class and member that code refers to. */
public final class ReferenceVerdicts {
  private final ClassPool pool;
  private final Verdicts verdicts;
  private final Map<String, Verdict> leftOut;
  private final Map<Member, Ruling> rulings = new HashMap<>();

  /**
   * A verdict on a reference.
   *
   * @param declared the member that it resolves to, or the reference itself if there is none
   * @param verdict what is decided
   */
  public record Ruling(Member declared, Verdict verdict) {}

  /** Judges references against one pool, given why some classes were left out of it. */
  public ReferenceVerdicts(ClassPool pool, Verdicts verdicts, Map<String, Verdict> leftOut) {
    this.leftOut = leftOut;
    this.pool = pool;
    this.verdicts = verdicts;
  }

  /** Judges a reference by the member that it resolves to, whatever class it names. */
  public Ruling rule(Member reference) {
    return rulings.computeIfAbsent(reference, this::decide);
  }

  private Ruling decide(Member reference) {
    if (onType(reference.owner()).kind() == Verdict.Kind.DENY) {
      return new Ruling(reference, unlisted(reference.owner(), reference.name()));
    }
    Verdict missing =
        new Verdict(
            Verdict.Kind.DENY,
            "there is no such member",
            "compile against this JDK and these libraries");
    return pool.resolve(reference).stream()
        .map(member -> new Ruling(member, onDeclared(member)))
        .max(Comparator.comparing(ruling -> ruling.verdict.kind()))
        .orElse(new Ruling(reference, missing));
  }

  /** The verdict on a member in the class that declares it. */
  Verdict onDeclared(Member member) {
    if (isCodeOrApi(member.owner())) {
      return Verdict.ALLOWED;
    }
    Verdict listed = verdicts.find(member);
    return listed != null ? listed : unlisted(member.owner(), member.name());
  }

  private Verdict unlisted(String type, String member) {
    Verdict dropped = leftOut.get(type);
    return dropped != null ? dropped : verdicts.unlisted(type, member);
  }

  /** Whether code may name a class, or an array of it. */
  Verdict onType(String name) {
    Type type = Type.getObjectType(name);
    Type element = type.getSort() == Type.ARRAY ? type.getElementType() : type;
    if (element.getSort() != Type.OBJECT) {
      return Verdict.ALLOWED;
    }
    String named = element.getInternalName();
    return isCodeOrApi(named) || verdicts.lists(named) ? Verdict.ALLOWED : unlisted(named, "");
  }

  /**
   * Whether code may extend or implement a class. The JVM guards the API's final and sealed ones.
   */
  Verdict onSupertype(String name) {
    if (isCodeOrApi(name) || verdicts.isExtendable(name)) {
      return Verdict.ALLOWED;
    }
    return verdicts.lists(name)
        ? new Verdict(
            Verdict.Kind.DENY,
            "the JDK would trust the subclass's answers",
            "keep one in a field instead")
        : unlisted(name, "");
  }

  /** The JVM keeps code of another loader away from all but the API's public members. */
  private boolean isCodeOrApi(String name) {
    return pool.isOwn(name)
        || pool.isShared(name)
        || (ClassPool.isApi(name) && pool.find(name) != null);
  }
}
