package io.defcon.isolation.internal.load;

import io.defcon.isolation.internal.policy.Verdict;
import io.defcon.isolation.internal.policy.Verdicts;
import io.defcon.isolation.internal.rewrite.LibraryDenials;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.JarReader;
import io.defcon.isolation.internal.verify.ProblemList;
import io.defcon.isolation.internal.verify.ReferenceVerdicts;
import io.defcon.isolation.internal.verify.Verifier;
import io.defcon.isolation.internal.verify.Violation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.tree.ClassNode;

/**
 * A jar and its libraries after verification. If there were no problems, all that is left in the
 * pool is allowed or intercepted.
 */
record VerifiedJar(ClassPool pool, ReferenceVerdicts references, Set<String> fromLibraries) {
  static VerifiedJar verify(
      JarReader.Contents contents,
      Map<String, Class<?>> shared,
      Verdicts verdicts,
      ProblemList problems,
      ProblemList warnings) {
    Map<String, Verdict> unfit = dropUnfit(contents, shared, verdicts, warnings);
    ClassPool pool = new ClassPool(contents.classes(), shared);
    ReferenceVerdicts references = new ReferenceVerdicts(pool, verdicts, unfit);
    for (ClassNode type : pool.ownClasses()) {
      boolean library = contents.fromLibraries().contains(type.name);
      Verifier verifier =
          new Verifier(
              pool, references, type, library ? Verifier.Origin.LIBRARY : Verifier.Origin.UNIT);
      for (Violation violation : verifier.checkAll()) {
        if (!library || violation.method() == null) {
          violation.addTo(problems);
        } else if (LibraryDenials.defuse(violation, pool)) {
          warnings.add(type, violation.line(), violation.reason(), "this throws if it is reached");
        }
      }
    }
    return new VerifiedJar(pool, references, contents.fromLibraries());
  }

  /** Leaves out each library class whose very declaration is denied, with its subclasses. */
  private static Map<String, Verdict> dropUnfit(
      JarReader.Contents contents,
      Map<String, Class<?>> shared,
      Verdicts verdicts,
      ProblemList warnings) {
    ClassPool pool = new ClassPool(contents.classes(), shared);
    ReferenceVerdicts references = new ReferenceVerdicts(pool, verdicts, Map.of());
    Map<String, String> reasons = new HashMap<>();
    List<ClassNode> libraries =
        pool.ownClasses().stream()
            .filter(type -> contents.fromLibraries().contains(type.name))
            .toList();
    for (ClassNode type : libraries) {
      new Verifier(pool, references, type, Verifier.Origin.LIBRARY)
          .checkClass().stream()
              .findFirst()
              .ifPresent(violation -> reasons.put(type.name, violation.reason()));
    }
    Map<String, Verdict> unfit = new HashMap<>();
    for (ClassNode type : libraries) {
      pool.hierarchy(type).stream()
          .map(parent -> reasons.get(parent.name))
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(
              reason -> {
                unfit.put(
                    type.name,
                    new Verdict(
                        Verdict.Kind.DENY,
                        "that library class is left out (" + reason + ")",
                        "use another"));
                warnings.add(type, 0, reason, "the class is left out");
              });
    }
    contents.classes().keySet().removeAll(unfit.keySet());
    return unfit;
  }
}
