package io.defcon;

/** Marks a type that is never accepted as a value, so that its objects stay in one unit. */
public interface NeverShared {}
