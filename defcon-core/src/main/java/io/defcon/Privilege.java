package io.defcon;

/** What a unit may do with one tag. */
public enum Privilege {
  /** Add the tag to its labels: to read secrets, or to endorse. */
  ADD,
  /** Remove the tag from its labels: to declassify, or to accept unendorsed input. */
  REMOVE,
  /** Pass on {@link #ADD} or this privilege. */
  DELEGATE_ADD,
  /** Pass on {@link #REMOVE} or this privilege. */
  DELEGATE_REMOVE
}
