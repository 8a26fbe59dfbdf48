package io.defcon.demo.host.setup;

/** How the parties' code is kept apart. Labels hold at each level. */
public enum Isolation {
  /** Their jars run as they are. */
  TRUSTED,
  /** In the sandbox. */
  WOVEN,
  /** In the sandbox, in child JVMs. */
  PROCESS
}
