package io.defcon.isolation;

import io.defcon.internal.sandbox.SafeText;
import io.defcon.isolation.internal.load.JarPipeline;
import io.defcon.isolation.internal.load.PreparedJdk;
import io.defcon.isolation.internal.load.TrustedLoader;
import io.defcon.isolation.internal.policy.Verdicts;
import io.defcon.isolation.internal.verify.ProblemList;
import io.defcon.isolation.internal.verify.SharedTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads unit jars. Thread-safe.
 *
 * <p>A jar is read and checked without running any of it. Each unit made from it then has its own
 * static fields, clock, random numbers and console.
 */
public final class Sandbox {
  private static final System.Logger LOGGER = System.getLogger("io.defcon");

  private final Map<String, Class<?>> shared;

  private final PreparedJdk jdk;

  private Sandbox(PreparedJdk jdk, Map<String, Class<?>> shared) {
    this.jdk = jdk;
    this.shared = shared;
  }

  /** A sandbox that shares none of the host's types. */
  public static Sandbox create() {
    return builder().build();
  }

  /** Starts describing a sandbox. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Checks, weaves and loads a jar. What is denied refuses the jar if the jar itself uses it. If
   * only a library does, that use throws when it is reached.
   *
   * @throws IOException if a file cannot be read
   * @throws UnitRejectedException with every reason why the code may not run
   */
  public UnitJar load(Path jar, Path... libraries) throws IOException {
    ProblemList problems = new ProblemList();
    return opened(jar, JarPipeline.load(all(jar, libraries), jdk, shared, problems), problems);
  }

  /**
   * Loads a jar as it is, for {@code Defcon.deployTrusted}. Nothing confines its code, and its
   * units share their static fields. {@code Defcon.deploy} refuses its classes.
   *
   * @throws IOException if a file cannot be read
   * @throws UnitRejectedException if it is no jar for this JDK
   */
  public UnitJar loadTrusted(Path jar, Path... libraries) throws IOException {
    ProblemList problems = new ProblemList();
    return opened(jar, TrustedLoader.load(all(jar, libraries), shared, problems), problems);
  }

  private static List<Path> all(Path jar, Path... libraries) {
    return Stream.concat(Stream.of(jar), Stream.of(libraries)).toList();
  }

  private static UnitJar opened(
      Path jar, JarPipeline.@Nullable Loaded loaded, ProblemList problems) {
    if (loaded == null) {
      throw new UnitRejectedException(jar.toString(), problems);
    }
    for (String warning : loaded.notices()) {
      LOGGER.log(System.Logger.Level.WARNING, SafeText.oneLine(jar + ": " + warning));
    }
    return new LoadedJar(jar, loaded);
  }

  /**
   * The verdict on each JDK member of one name, written as {@code java.lang.System#getenv}, or
   * {@code java.util.Random#new} for constructors.
   *
   * @throws IllegalArgumentException if the JDK has no such member
   */
  public List<MemberVerdict> explain(String member) {
    return new MemberLookup(jdk.verdicts()).find(member);
  }

  /** Settings for a sandbox. Not thread-safe. */
  public static final class Builder {
    private final Map<String, Class<?>> shared = new LinkedHashMap<>();

    private @Nullable Verdicts verdicts;

    private Builder() {}

    /**
     * Uses a verdict file that defcon-analysis has made for the running JDK, in place of the one
     * that comes with this library. The file decides what units may call, so it is as trusted as
     * the host.
     *
     * @throws IOException if it cannot be read
     * @throws IllegalArgumentException with the line of its first mistake
     */
    public Builder verdicts(Path file) throws IOException {
      verdicts = Verdicts.read(file);
      return this;
    }

    /**
     * Lets units use these public records, enums and interfaces of the host's. Their code runs
     * unwoven inside units, so it must use only what is allowed outright, and keep no mutable
     * static state.
     */
    public Builder share(Class<?>... types) {
      for (Class<?> type : types) {
        shared.put(type.getName(), type);
      }
      return this;
    }

    /**
     * Makes the sandbox.
     *
     * @throws UnitRejectedException with every reason why a type may not be shared, or if there is
     *     no verdict file for the running JDK
     */
    public Sandbox build() {
      ProblemList problems = new ProblemList();
      PreparedJdk jdk = PreparedJdk.running(verdicts, problems);
      if (jdk == null) {
        throw new UnitRejectedException("Unit jars", problems);
      }
      SharedTypes.check(shared, jdk.verdicts(), problems);
      if (!problems.isEmpty()) {
        throw new UnitRejectedException("The shared types", problems);
      }
      return new Sandbox(jdk, Map.copyOf(shared));
    }
  }
}
