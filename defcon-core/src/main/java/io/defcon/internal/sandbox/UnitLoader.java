package io.defcon.internal.sandbox;

/**
 * The loader of a checked and woven jar. A class is sandboxed exactly when one of these made it.
 */
public abstract class UnitLoader extends ClassLoader {
  private static final String NAME = "defcon-unit";

  /** Makes a loader with the given parent. */
  protected UnitLoader(ClassLoader parent) {
    super(NAME, parent);
  }

  /** Whether a frame is of sandboxed code. */
  public static boolean isUnits(StackTraceElement frame) {
    return NAME.equals(frame.getClassLoaderName());
  }

  /** The class to construct a new unit from: {@code type}, unless each needs a copy of the jar. */
  public abstract Class<?> classForNewInstance(Class<?> type) throws ClassNotFoundException;

  /** Any thread. Makes the jar's code look for an overrun in every loop and call. Calls nest. */
  public abstract void arm();

  /** Any thread. Undoes one {@link #arm}. */
  public abstract void disarm();

  /** What its units' calls check the stack with. */
  public abstract StackProbe stackProbe();

  /** Whether a handler has been shown to do nothing with its event but read it. */
  public abstract boolean onlyReads(Object handler);
}
