package io.defcon.benchmarks.runtime;

/**
 * The paper's four modes, and three more. They differ in what the units do and how they are
 * deployed, not in the runtime.
 */
public enum SecurityMode {
  /** Trusted units, public labels. */
  NO_SECURITY,
  /** Trusted units. */
  LABELS_FREEZE,
  /** Trusted units, which deep-copy what they receive. */
  LABELS_CLONE,
  /** Everything on: labels, the sandbox for every unit, and the default limits. */
  ISOLATION,
  /** Not the paper's: the same, with every unit in one child JVM. */
  PROCESS,
  /**
   * Everything on, with the traders from 20 copies of their jar, so that handlers are of many
   * classes.
   */
  MANY_JARS,
  /**
   * Everything on, with ranges, a dozen parts in each tick and order, and names that are not
   * literals.
   */
  VARIED;

  boolean isSandboxed() {
    return compareTo(ISOLATION) >= 0;
  }
}
