package io.defcon.isolation;

import io.defcon.Unit;

/** A jar that has been checked and woven. One serves any number of units and runtimes. */
public interface UnitJar extends AutoCloseable {
  /**
   * A unit class of the jar, for {@link UnitSpec#of}.
   *
   * @throws IllegalArgumentException if the jar has no unit of that name
   * @throws IllegalStateException if the jar is closed
   */
  Class<? extends Unit> unitClass(String binaryName);

  /** Lets go of the classes. Units that are running, and their children, are not affected. */
  @Override
  void close();
}
