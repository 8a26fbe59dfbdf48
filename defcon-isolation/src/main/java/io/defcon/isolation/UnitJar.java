package io.defcon.isolation;

import io.defcon.Unit;
import io.defcon.UnitSpec;
import java.util.List;

/** A jar that a {@link Sandbox} has loaded. One serves any number of units and runtimes. */
public interface UnitJar extends AutoCloseable {
  /**
   * A unit class of the jar, for {@link UnitSpec#of}.
   *
   * @throws IllegalArgumentException if the jar has no unit of that name
   * @throws IllegalStateException if the jar is closed
   */
  Class<? extends Unit> unitClass(String binaryName);

  /**
   * The binary names of its public, concrete unit classes, sorted, without its libraries'.
   *
   * @throws IllegalStateException if the jar is closed
   */
  List<String> unitNames();

  /**
   * What will not work as it would outside the sandbox, one to a line: each denied use in a
   * library, and each enum that makes its units slow to start.
   */
  List<String> warnings();

  /** Lets go of the classes. Units that are running, and their children, are not affected. */
  @Override
  void close();
}
