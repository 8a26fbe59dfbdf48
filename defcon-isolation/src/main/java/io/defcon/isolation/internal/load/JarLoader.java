package io.defcon.isolation.internal.load;

import io.defcon.Unit;
import io.defcon.internal.sandbox.StackProbe;
import io.defcon.internal.sandbox.UnitLoader;
import io.defcon.isolation.internal.runtime.Identities;
import io.defcon.isolation.internal.runtime.OnlyReads;
import io.defcon.isolation.internal.runtime.ReusedExceptions;
import io.defcon.isolation.internal.runtime.StopSwitch;
import io.defcon.isolation.internal.runtime.TableCopies;
import io.defcon.isolation.internal.runtime.UnitServices;
import io.defcon.isolation.internal.verify.ClassPool;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Defines a woven jar. Of the host's classes it shows only the API, the shared types, the aspect
 * and the copies of the hash tables.
 */
final class JarLoader extends UnitLoader
    implements StopSwitch.Owner, Identities.Owner, ReusedExceptions.Owner {
  private static final String SERVICES = UnitServices.class.getPackageName();

  /**
   * What all copies of one jar have in common.
   *
   * @param classFiles by binary name
   * @param shared the host's types, by binary name
   * @param literals its string constants, interned at load so that no unit can tell who used one
   *     first
   * @param onePerInstance whether each instance needs a copy
   * @param eager the JDK's classes and the jar's enums, which are initialised before any unit runs
   * @param stopSwitch its stop checks
   * @param metReusedException see {@link ReusedExceptions}
   */
  record Woven(
      Map<String, byte[]> classFiles,
      Map<String, Class<?>> shared,
      Map<String, String> literals,
      boolean onePerInstance,
      Eager eager,
      StopSwitch stopSwitch,
      AtomicBoolean metReusedException) {}

  /** Classes by binary name. */
  record Eager(Collection<String> jdk, List<String> enums) {}

  final Woven jar;

  JarLoader(Woven jar) {
    super(getPlatformClassLoader());
    this.jar = jar;
    UnitServices.class.getModule().addExports(SERVICES, getUnnamedModule());
  }

  @Override
  public Class<?> classForNewInstance(Class<?> type) throws ClassNotFoundException {
    return jar.onePerInstance ? new JarLoader(jar).loadClass(type.getName()) : type;
  }

  @Override
  public void arm() {
    jar.stopSwitch.count(1);
  }

  @Override
  public void disarm() {
    jar.stopSwitch.count(-1);
  }

  @Override
  public StackProbe stackProbe() {
    return StackHeadroom.PROBE;
  }

  @Override
  public boolean onlyReads(Object handler) {
    return handler instanceof OnlyReads;
  }

  @Override
  public StopSwitch stopSwitch() {
    return jar.stopSwitch;
  }

  @Override
  public AtomicBoolean metReusedException() {
    return jar.metReusedException;
  }

  @Override
  public @Nullable String literal(String text) {
    return jar.literals.get(text);
  }

  /** In the order that the verifier assumed: the jar's own classes first. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    byte[] bytes = jar.classFiles.get(name);
    if (bytes != null) {
      synchronized (getClassLoadingLock(name)) {
        Class<?> defined = findLoadedClass(name);
        return defined != null ? defined : defineClass(name, bytes, 0, bytes.length);
      }
    }
    Class<?> hosts = jar.shared.get(name);
    if (hosts != null) {
      return hosts;
    }
    if (ClassPool.isApi(name.replace('.', '/'))) {
      return Class.forName(name, false, Unit.class.getClassLoader());
    }
    if (name.startsWith(TableCopies.PREFIX)) {
      return TableLoader.ONE.loadClass(name);
    }
    if (name.startsWith(SERVICES + ".") || name.startsWith("org.aspectj.runtime.")) {
      return Class.forName(name, false, UnitServices.class.getClassLoader());
    }
    return getParent().loadClass(name);
  }
}
