package io.defcon.isolation.internal.load;

import io.defcon.isolation.internal.runtime.StopSwitch;
import io.defcon.isolation.woven.Poll;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.objectweb.asm.Type;

/**
 * Carries a loaded jar to another JVM of the same JDK, as a run of strings, numbers and bytes. What
 * runs there is the very code that was checked and woven here, whatever became of its file.
 */
public final class JarImage {
  private JarImage() {}

  /** Readies a JVM that has no runtime for units whose context is of this class. */
  public static void prepare(Class<?> context) {
    EagerInitialisation.initialiseRuntime(Type.getInternalName(context));
  }

  /** The host's types that a jar's units may use, by binary name. */
  public static Map<String, Class<?>> shared(ClassLoader jar) {
    return ((JarLoader) jar).jar.shared();
  }

  /** The run for the loader of a sandboxed class. */
  public static List<Object> of(ClassLoader loader) {
    JarLoader.Woven jar = ((JarLoader) loader).jar;
    List<Object> run = new ArrayList<>();
    write(jar.classFiles(), run);
    write(SharedTypeLoader.classFiles(jar.shared().values()), run);
    for (Collection<String> names :
        List.of(
            jar.shared().keySet(),
            jar.literals().keySet(),
            jar.eager().jdk(),
            jar.eager().enums())) {
      run.add(names.size());
      run.addAll(names);
    }
    run.add(jar.onePerInstance());
    return run;
  }

  /** Defines the jar again, with its own copies of the shared types. The run is trusted. */
  public static ClassLoader define(Iterator<Object> run) throws ClassNotFoundException {
    Map<String, byte[]> classFiles = files(run);
    ClassLoader hosts = new SharedTypeLoader(files(run));
    List<String> sharedNames = names(run);
    Map<String, String> literals =
        names(run).stream()
            .map(String::intern)
            .collect(Collectors.toMap(text -> text, text -> text));
    JarLoader.Eager eager = new JarLoader.Eager(names(run), names(run));
    EagerInitialisation.initialiseJdk(eager.jdk());
    Map<String, Class<?>> shared = new HashMap<>();
    for (String name : sharedNames) {
      EagerInitialisation.initialise(name, hosts);
      shared.put(name, hosts.loadClass(name));
    }
    ClassLoader loader =
        new JarLoader(
            new JarLoader.Woven(
                classFiles,
                shared,
                literals,
                (Boolean) run.next(),
                eager,
                new StopSwitch(),
                new AtomicBoolean()));
    Class.forName(Poll.class.getName(), true, loader);
    for (String name : classFiles.keySet()) {
      try {
        Constructor<?>[] unused = loader.loadClass(name).getConstructors(); // This links it.
      } catch (NoClassDefFoundError e) {
        // A library's, of which the host was warned at the first loading.
      }
    }
    for (String name : eager.enums()) {
      EagerInitialisation.initialise(name, loader);
    }
    return loader;
  }

  private static void write(Map<String, byte[]> files, List<Object> run) {
    run.add(files.size());
    files.forEach((name, bytes) -> Collections.addAll(run, name, bytes));
  }

  private static Map<String, byte[]> files(Iterator<Object> run) {
    Map<String, byte[]> files = new HashMap<>();
    for (int left = (Integer) run.next(); left > 0; left--) {
      files.put((String) run.next(), (byte[]) run.next());
    }
    return files;
  }

  private static List<String> names(Iterator<Object> run) {
    return Stream.generate(() -> (String) run.next()).limit((Integer) run.next()).toList();
  }
}
