package io.defcon.isolation;

import io.defcon.Unit;
import io.defcon.internal.sandbox.SafeText;
import io.defcon.isolation.internal.load.JarPipeline;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A {@link UnitJar}. */
final class LoadedJar implements UnitJar {
  private final Path file;
  private final List<String> warnings;
  private final Set<String> ownUnits;
  private volatile @Nullable Map<String, Class<? extends Unit>> units;

  LoadedJar(Path file, JarPipeline.Loaded loaded) {
    this.file = file;
    this.units = loaded.units();
    this.ownUnits = Set.copyOf(loaded.ownUnits());
    this.warnings = loaded.warnings();
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public List<String> unitNames() {
    return open().values().stream()
        .filter(type -> ownUnits.contains(type.getName()))
        .filter(
            type ->
                Modifier.isPublic(type.getModifiers()) && !Modifier.isAbstract(type.getModifiers()))
        .map(Class::getName)
        .sorted()
        .toList();
  }

  private Map<String, Class<? extends Unit>> open() {
    Map<String, Class<? extends Unit>> all = units;
    if (all == null) {
      throw new IllegalStateException(file + " is closed. Load it again.");
    }
    return all;
  }

  @Override
  public Class<? extends Unit> unitClass(String binaryName) {
    Map<String, Class<? extends Unit>> all = open();
    Class<? extends Unit> type = all.get(binaryName);
    if (type == null) {
      throw new IllegalArgumentException(
          SafeText.oneLine(
              file + " has no unit class " + binaryName + ". Its units are " + all.keySet() + "."));
    }
    return type;
  }

  @Override
  public void close() {
    units = null;
  }

  @Override
  public String toString() {
    return "UnitJar[" + file + "]";
  }
}
