package io.defcon.isolation.internal.runtime;

/**
 * Marks a handler that has been shown to do nothing with its event but read it. It cannot keep it.
 */
public interface OnlyReads {}
