package io.defcon;

/** One named, labelled and frozen value in an event. */
public interface Part {
  /** The name, which other parts of the event may share. */
  String name();

  /** Who may read the part, and who vouches for it. */
  Label label();

  /** The value. */
  Object data();
}
