package io.defcon.internal.sandbox;

/** Checks that a unit has left the runtime some stack. It keeps no jar alive. */
public interface StackProbe {
  /** Throws {@link StackOverflowError} unless the stack has room for any call into the runtime. */
  void reserve();

  /**
   * The same, but quicker, for a call that is a few frames deep and sets nothing up on first use.
   */
  void reserveLittle();
}
