package io.defcon.isolation.internal.load;

import io.defcon.Unit;
import io.defcon.internal.sandbox.SafeText;
import io.defcon.isolation.internal.verify.ClassPool;
import io.defcon.isolation.internal.verify.JarReader;
import io.defcon.isolation.internal.verify.ProblemList;
import java.io.EOFException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Defines a jar as it is. It sees the same types of the host's as a sandboxed jar, and no others.
 */
public final class TrustedLoader extends URLClassLoader {
  private static final String SUFFIX = ".class";

  private final Map<String, Class<?>> shared;

  private TrustedLoader(URL[] jars, Map<String, Class<?>> shared) {
    super("defcon-trusted", jars, getPlatformClassLoader());
    this.shared = shared;
  }

  /** The units of the first jar, or null with the reason in {@code problems}. Runs none of them. */
  public static JarPipeline.@Nullable Loaded load(
      List<Path> jars, Map<String, Class<?>> shared, ProblemList problems) throws IOException {
    List<URL> urls = new ArrayList<>();
    List<List<String>> names = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
      names.add(classNames(jar, problems));
    }
    ClassLoader loader = new TrustedLoader(urls.toArray(new URL[0]), shared);
    Map<String, Class<? extends Unit>> units = new TreeMap<>();
    ProblemList missing = new ProblemList();
    for (String name : names.get(0)) {
      try {
        Class<?> type = loader.loadClass(name);
        if (Unit.class.isAssignableFrom(type)) {
          units.put(name, type.asSubclass(Unit.class));
        }
      } catch (UnsupportedClassVersionError e) {
        problems.add(
            name,
            "it was compiled for a later Java",
            "compile it with --release " + Runtime.version().feature() + " or lower");
      } catch (ClassNotFoundException | LinkageError | SecurityException e) {
        missing.add(
            name,
            "it cannot be loaded (" + SafeText.clip(e.toString()) + ")",
            "add the library that it needs");
      }
    }
    return problems.isEmpty()
        ? new JarPipeline.Loaded(units, List.copyOf(units.keySet()), missing.all(), missing.all())
        : null;
  }

  private static List<String> classNames(Path jar, ProblemList problems) throws IOException {
    if (Files.isDirectory(jar)) {
      problems.add(jar, "this is a folder", "pack it with the jar tool");
      return List.of();
    }
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .filter(JarReader::isClass)
          .map(
              entry ->
                  ProblemList.dotted(
                      entry.getName().substring(0, entry.getName().length() - SUFFIX.length())))
          .toList();
    } catch (ZipException | EOFException e) {
      problems.add(
          jar, "this is not a whole jar (" + e.getMessage() + ")", "build or copy it again");
      return List.of();
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Class<?> hosts = shared.get(name);
    if (hosts != null) {
      return hosts;
    }
    return ClassPool.isApi(name.replace('.', '/'))
        ? Class.forName(name, false, Unit.class.getClassLoader())
        : super.loadClass(name, resolve);
  }
}
