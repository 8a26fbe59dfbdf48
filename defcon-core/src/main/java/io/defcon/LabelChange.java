package io.defcon;

/** One step by which a unit changes a label of its own. */
public enum LabelChange {
  ADD_SECRECY,
  REMOVE_SECRECY,
  ADD_INTEGRITY,
  REMOVE_INTEGRITY
}
