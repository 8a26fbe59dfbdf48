package io.defcon.internal.sandbox;

/** What a callback has used too much of. */
public enum Overrun {
  CPU,
  MEMORY,
  STACK
}
