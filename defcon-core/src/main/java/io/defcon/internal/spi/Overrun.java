package io.defcon.internal.spi;

/** What a callback has used too much of. */
public enum Overrun {
  CPU,
  MEMORY,
  STACK
}
