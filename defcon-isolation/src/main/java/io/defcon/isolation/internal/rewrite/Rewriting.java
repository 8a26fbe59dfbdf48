package io.defcon.isolation.internal.rewrite;

import static java.util.Objects.requireNonNull;

import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.EnumRule;
import io.defcon.isolation.internal.verify.ProblemList;
import io.defcon.isolation.internal.verify.ReferenceVerdicts;
import io.defcon.isolation.woven.Poll;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.tree.ClassNode;

/** The steps between a verified jar and the bytes that are defined, in their order. */
public final class Rewriting {
  private Rewriting() {}

  /**
   * The class files by binary name, all but that of {@link CallSites}. Changes the pool's classes.
   */
  public static Map<String, byte[]> apply(
      ClassPool pool, ReferenceVerdicts references, EnumRule enums, CallSites sites)
      throws IOException {
    pool.ownClasses().forEach(new ReadingHandlers(pool)::mark);
    CallInterception interception = new CallInterception(pool, references, sites);
    for (ClassNode type : pool.ownClasses()) {
      RecordMethods.expand(type);
      InheritedMethods.override(type, pool);
      MethodReferenceBridges.add(type, pool, references);
      interception.add(type);
      Initialisers.extract(type, enums);
    }
    Map<String, byte[]> classFiles =
        new HashMap<>(new StaticReplicator(pool, references, enums).replicate());
    for (ClassNode type : pool.ownClasses()) {
      OwnHashes.add(type, pool);
      type.methods.stream()
          .filter(method -> !enums.runsAtLoad(type.name, method))
          .forEach(method -> Metering.add(method, pool));
    }

    OutputScan scan = new OutputScan(pool, references, sites, enums);
    for (ClassNode type : pool.ownClasses()) {
      byte[] bytes = FrameWriter.write(type, pool);
      scan.scan(bytes);
      classFiles.put(ProblemList.dotted(type.name), bytes);
    }

    classFiles.replaceAll((name, bytes) -> TableRedirection.apply(bytes));

    try (InputStream poll = requireNonNull(Poll.class.getResourceAsStream("Poll.class"))) {
      classFiles.put(Poll.class.getName(), poll.readAllBytes());
    }
    return classFiles;
  }
}
