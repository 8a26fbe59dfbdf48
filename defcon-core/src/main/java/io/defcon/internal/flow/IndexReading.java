package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import org.jspecify.annotations.Nullable;

/**
 * The index's view of one state of an event. The index reads parts only through this, which notes
 * whether they all have the event's first label. So a {@link DeliveryRound} knows what a find
 * depends on, whatever the index did.
 */
@SuppressWarnings("ReferenceEquality") // Labels that are only equal cost a second look.
public class IndexReading {

  @Nullable EventParts state;

  /**
   * Whether all that has been read has the first label, one version, and a key that is its alone.
   */
  boolean exact;

  IndexReading() {}

  /** For a look at a state that leads to no delivery. */
  public IndexReading(EventParts state) {
    this.state = state;
  }

  /** The state. */
  public final EventParts state() {
    return requireNonNull(state);
  }

  /** What {@link #mayHave} takes for a name. */
  public static long markOf(String name) {
    return Shape.markOf(name);
  }

  /** False only if no part has a name with one of these marks. */
  public final boolean mayHave(long marks) {
    return (state().shape.marks & marks) != 0;
  }

  /** The label of every plain part. */
  public final Label plainLabel() {
    return requireNonNull(state().firstLabel);
  }

  /** The oldest part of a name. */
  public final @Nullable Column find(String name) {
    return state().shape.find(name);
  }

  /** Every part. The caller must not write to the array. */
  public final Column[] columns() {
    return state().shape.columns();
  }

  /** A part's name, which must reach no unit. */
  public final String name(Column column) {
    return column.name;
  }

  /** A part's label. */
  public final Label label(Column column) {
    return state().label(column);
  }

  /** A part's value. */
  public final Object value(Column column) {
    note(column);
    return state().data(column);
  }

  /** Whether that is a long or a double that has no box. */
  public final boolean isUnboxed(Column column) {
    return (column.form & Shape.KIND) != Shape.OBJECT;
  }

  /** That value as {@link Numbers#approximate} gives it, or NaN if it is no number. */
  public final double number(Column column) {
    note(column);
    return state().approximate(column);
  }

  /** Says that what has been found needs a second look. */
  public final void doubt() {
    exact = false;
  }

  private void note(Column column) {
    exact &= isSimple(column);
  }

  /** Whether a part has the first label, and is the last of its name. */
  final boolean isSimple(Column column) {
    return column.newest && label(column) == state().firstLabel;
  }
}
