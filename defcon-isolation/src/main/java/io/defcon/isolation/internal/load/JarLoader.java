package io.defcon.isolation.internal.load;

import io.defcon.Unit;
import io.defcon.internal.spi.UnitLoader;
import io.defcon.isolation.internal.runtime.Services;
import io.defcon.isolation.internal.verify.ClassPool;
import java.util.Map;

/**
 * Defines a woven jar. Of the host's classes it shows only the API, the shared types and the
 * aspect.
 */
final class JarLoader extends UnitLoader {
  private static final String SERVICES = Services.class.getPackageName();

  private final Map<String, byte[]> classFiles;
  private final Map<String, Class<?>> shared;
  private final boolean onePerInstance;

  /** Takes both maps by binary name. */
  JarLoader(Map<String, byte[]> classFiles, Map<String, Class<?>> shared, boolean onePerInstance) {
    super("defcon-unit", getPlatformClassLoader());
    this.classFiles = classFiles;
    this.shared = shared;
    this.onePerInstance = onePerInstance;
    Services.class.getModule().addExports(SERVICES, getUnnamedModule());
  }

  @Override
  public Class<?> classForNewInstance(Class<?> type) throws ClassNotFoundException {
    return onePerInstance
        ? new JarLoader(classFiles, shared, true).loadClass(type.getName())
        : type;
  }

  /** In the order that the verifier assumed: the jar's own classes first. */
  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    byte[] bytes = classFiles.get(name);
    if (bytes != null) {
      synchronized (getClassLoadingLock(name)) {
        Class<?> defined = findLoadedClass(name);
        return defined != null ? defined : defineClass(name, bytes, 0, bytes.length);
      }
    }
    Class<?> hosts = shared.get(name);
    if (hosts != null) {
      return hosts;
    }
    if (ClassPool.isApi(name.replace('.', '/'))) {
      return Class.forName(name, false, Unit.class.getClassLoader());
    }
    if (name.startsWith(SERVICES + ".") || name.startsWith("org.aspectj.runtime.")) {
      return Class.forName(name, false, Services.class.getClassLoader());
    }
    return getParent().loadClass(name);
  }
}
