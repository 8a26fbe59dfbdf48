package io.defcon.isolation;

import io.defcon.internal.spi.Text;
import io.defcon.isolation.internal.load.Pipeline;
import io.defcon.isolation.internal.verify.Problems;
import io.defcon.isolation.internal.verify.SharedTypes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Loads unit jars. Thread-safe.
 *
 * <p>A jar is read and checked without running any of it. Each unit made from it then has its own
 * static fields, clock, random numbers and console.
 */
public final class Sandbox {
  private static final System.Logger LOGGER = System.getLogger("io.defcon");

  private final Map<String, Class<?>> shared;

  private Sandbox(Map<String, Class<?>> shared) {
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
   * Checks, weaves and loads a jar. Its libraries pass the same checks.
   *
   * @throws IOException if a file cannot be read
   * @throws UnitRejectedException with every reason why the code may not run
   */
  public UnitJar load(Path jar, Path... libraries) throws IOException {
    List<Path> files = new ArrayList<>(List.of(jar));
    files.addAll(List.of(libraries));
    Problems problems = new Problems();
    Pipeline.Loaded loaded = Pipeline.load(files, shared, problems);
    if (loaded == null) {
      throw new UnitRejectedException(jar.toString(), problems.all());
    }
    for (String warning : loaded.warnings()) {
      LOGGER.log(System.Logger.Level.WARNING, Text.oneLine(jar + ": " + warning));
    }
    return new LoadedJar(jar, loaded);
  }

  /** Settings for a sandbox. Not thread-safe. */
  public static final class Builder {
    private final Map<String, Class<?>> shared = new LinkedHashMap<>();

    private Builder() {}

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
     * @throws UnitRejectedException with every reason why a type may not be shared
     */
    public Sandbox build() {
      Problems problems = new Problems();
      SharedTypes.check(shared, problems);
      if (!problems.isEmpty()) {
        throw new UnitRejectedException("The shared types", problems.all());
      }
      return new Sandbox(Map.copyOf(shared));
    }
  }
}
