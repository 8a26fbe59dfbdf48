package io.defcon.internal.spi;

/**
 * The loader of a checked and woven jar. A class is sandboxed exactly when one of these made it.
 */
public abstract class UnitLoader extends ClassLoader {
  /** Makes a loader with the given name and parent. */
  protected UnitLoader(String name, ClassLoader parent) {
    super(name, parent);
  }

  /** The class to construct a new unit from: {@code type}, unless each needs a copy of the jar. */
  public abstract Class<?> classForNewInstance(Class<?> type) throws ClassNotFoundException;
}
