package io.defcon.isolation.internal.load;

import io.defcon.isolation.internal.rewrite.TableCopier;
import io.defcon.isolation.internal.runtime.TableCopies;
import io.defcon.isolation.internal.verify.HashTables;
import io.defcon.isolation.internal.verify.ProblemList;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;

/** Defines the {@linkplain TableCopies copies of the hash tables}, once for all jars. */
final class TableLoader extends ClassLoader {
  static final TableLoader ONE = new TableLoader();

  private TableLoader() {
    super("defcon-tables", TableLoader.class.getClassLoader());
    TableCopies.class
        .getModule()
        .addExports(TableCopies.class.getPackageName(), getUnnamedModule());
  }

  /** Initialises all that units can reach, which leaves out the tasks of parallel operations. */
  void prepare() {
    Stream.concat(
            HashTables.ALL.stream().map(ProblemList::dotted),
            Stream.of(
                "java.util.stream.Collectors",
                "java.util.concurrent.Helpers",
                "TableFactories",
                "ConstantSet",
                "ConstantMap"))
        .flatMap(this::withNested)
        .filter(name -> !name.endsWith("Task"))
        .forEach(name -> EagerInitialisation.initialiseIfPresent(name, this));
  }

  private Stream<String> withNested(String name) {
    try {
      return Stream.of(loadClass(TableCopies.PREFIX + name).getNestMembers()).map(Class::getName);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(name + " cannot be copied from this JDK", e);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith(TableCopies.PREFIX)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> defined = findLoadedClass(name);
      return defined != null ? defined : defineCopy(name);
    }
  }

  private Class<?> defineCopy(String name) throws ClassNotFoundException {
    String file = TableCopies.withOriginalNames(name).replace('.', '/') + ".class";
    try (InputStream in = getResourceAsStream(file)) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] copy = TableCopier.copy(in.readAllBytes());
      return defineClass(name, copy, 0, copy.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
