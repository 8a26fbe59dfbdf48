package io.defcon.isolation;

import io.defcon.isolation.internal.policy.Member;
import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.policy.Verdicts;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.ProblemList;
import io.defcon.isolation.internal.verify.ReferenceVerdicts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;

/** Puts a user's question to the verdicts that decide about jars. */
final class MemberLookup {
  private static final Pattern QUERY =
      Pattern.compile("([\\w$.]{1,500})[#.]([\\w$]{1,200}|<init>)(?:\\(.*)?");

  private record Answer(
      String member, Kind kind, String reason, List<String> path, Optional<String> remedy)
      implements MemberVerdict {}

  private final ClassPool pool = new ClassPool(Map.of(), Map.of());
  private final ReferenceVerdicts references;

  MemberLookup(Verdicts verdicts) {
    references = new ReferenceVerdicts(pool, verdicts, Map.of());
  }

  List<MemberVerdict> find(String query) {
    Matcher match = QUERY.matcher(query.strip().replace("::", "#"));
    if (!match.matches()) {
      throw new IllegalArgumentException(
          "Write the member as CLASS#NAME, such as java.lang.System#getenv or java.util.Random#new.");
    }
    ClassNode type = type(match.group(1));
    String name = match.group(2).equals("new") ? "<init>" : match.group(2);
    List<MemberVerdict> found =
        pool.hierarchy(type).stream()
            .flatMap(declaring -> descriptors(declaring, name))
            .distinct()
            .map(descriptor -> new Member(type.name, name, descriptor))
            .filter(member -> !pool.resolve(member).isEmpty())
            .map(member -> answer(references.rule(member)))
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          ProblemList.dotted(type.name)
              + " has no public or protected member "
              + match.group(2)
              + ". Check the spelling.");
    }
    return found;
  }

  /** A nested class may be written with dots, and one of java.lang without its package. */
  private ClassNode type(String written) {
    String name = (written.contains(".") ? written : "java.lang." + written).replace('.', '/');
    while (true) {
      ClassNode type = pool.findInJdk(name);
      int last = name.lastIndexOf('/');
      if (type != null) {
        return type;
      } else if (last < 0) {
        throw new IllegalArgumentException(
            written
                + " is not a class of this JDK. Write it with its package, and the member after a #.");
      }
      name = name.substring(0, last) + "$" + name.substring(last + 1);
    }
  }

  private static Stream<String> descriptors(ClassNode type, String name) {
    return Stream.concat(
        type.fields.stream()
            .filter(field -> field.name.equals(name) && isApi(field.access))
            .map(field -> field.desc),
        type.methods.stream()
            .filter(method -> method.name.equals(name) && isApi(method.access))
            .map(method -> method.desc));
  }

  private static boolean isApi(int access) {
    return ClassPool.has(access, Opcodes.ACC_PUBLIC | Opcodes.ACC_PROTECTED)
        && !ClassPool.has(access, Opcodes.ACC_SYNTHETIC);
  }

  private static MemberVerdict answer(ReferenceVerdicts.Ruling ruling) {
    Member member = ruling.declared();
    String shown =
        ProblemList.dotted(member.owner())
            + "#"
            + member.name().replace("<init>", "new")
            + parameters(member);
    Verdict verdict = ruling.verdict();
    return switch (verdict.kind()) {
      case ALLOW ->
          new Answer(
              shown,
              MemberVerdict.Kind.ALLOW,
              "it reaches nothing that units could share or signal through",
              List.of(),
              Optional.empty());
      case INTERCEPT ->
          new Answer(
              shown,
              MemberVerdict.Kind.INTERCEPT,
              "the sandbox checks each call, or serves it from the unit's own state",
              List.of(),
              Optional.empty());
      case DENY ->
          new Answer(
              shown,
              MemberVerdict.Kind.DENY,
              verdict.cause(),
              Stream.concat(Stream.of(member.toString()), verdict.path().stream()).toList(),
              Optional.of(verdict.instead()));
    };
  }

  private static String parameters(Member member) {
    return member.isField()
        ? ""
        : Stream.of(Type.getArgumentTypes(member.descriptor()))
            .map(type -> type.getClassName().replaceFirst(".*\\.", ""))
            .collect(Collectors.joining(", ", "(", ")"));
  }
}
