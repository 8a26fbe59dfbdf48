package io.defcon.isolation.internal.load;

import io.defcon.internal.sandbox.UnitThread;
import io.defcon.isolation.internal.policy.Verdicts;
import io.defcon.isolation.internal.rewrite.CallSites;
import io.defcon.isolation.internal.verify.ProblemList;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** The running JDK under one verdict file, and the work that is done once for that. Thread-safe. */
public final class PreparedJdk {

  private static @Nullable PreparedJdk shipped;

  private final Verdicts verdicts;
  private @Nullable CallSites callSites;
  private boolean prepared;

  private PreparedJdk(Verdicts verdicts) {
    this.verdicts = verdicts;
  }

  /**
   * Under the given file, or else the one that ships. Null, with the reason, if it does not cover
   * this JDK.
   */
  public static synchronized @Nullable PreparedJdk running(
      @Nullable Verdicts given, ProblemList problems) {
    int feature = Runtime.version().feature();
    if (given == null && shipped == null) {
      shipped = Verdicts.shipped(feature).map(PreparedJdk::new).orElse(null);
    }
    PreparedJdk jdk = given == null ? shipped : new PreparedJdk(given);
    if (jdk == null || jdk.verdicts.release() != feature) {
      problems.add(
          "JDK " + feature,
          "there is no verdict file that says what units may call on it",
          "run on JDK 17, 21 or 25, or make one with 'bin/analyse generate FILE' on this JDK and pass it to Sandbox.Builder.verdicts");
      return null;
    }
    return jdk;
  }

  /** The file. */
  public Verdicts verdicts() {
    return verdicts;
  }

  /**
   * The first call starts AspectJ on a thread of its own, since that takes longer than all the
   * rest.
   */
  synchronized CallSites callSites() {
    if (callSites == null) {
      CallSites sites = new CallSites(verdicts.intercepted());
      // If this fails, so does the loader's own call, which reports it.
      new UnitThread(this, "defcon-weave", new FutureTask<>(sites::classFile)).start();
      callSites = sites;
    }
    return callSites;
  }

  synchronized void prepare() {
    if (!prepared) {
      EagerInitialisation.run(verdicts);
      prepared = true;
    }
  }
}
