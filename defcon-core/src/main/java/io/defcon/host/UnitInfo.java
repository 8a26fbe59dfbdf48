package io.defcon.host;

import io.defcon.Label;

/** A unit, port or tap at one moment. {@code toString} gives its name and its tags' names. */
public interface UnitInfo {
  /** The name that the host deployed it, or its first ancestor, under. */
  String deployment();

  /** The deployment's name; for a descendant, followed by a slash and its class's name. */
  String name();

  /** What it could read. */
  Label inputLabel();

  /** What it wrote at. */
  Label outputLabel();
}
