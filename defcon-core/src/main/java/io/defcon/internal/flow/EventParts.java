package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.filter.Selectable;
import io.defcon.internal.filter.TruthValue;
import io.defcon.internal.value.Numbers;
import java.util.Arrays;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One state of an event: its parts, with no object for any of them. The names are in a shared
 * {@link Shape}, and the first few values and labels are in fields.
 *
 * <p>Only a {@link Draft} that has not been published is ever written. This class stores, and
 * leaves it to its callers who may read; the exception is what it shows to a filter.
 */
@SuppressWarnings("ReferenceEquality") // Each use is only a short cut.
public abstract class EventParts implements Selectable<Label> {
  static final int INLINE_OBJECTS = 6;
  static final int INLINE_NUMBERS = 4;
  private static final int FIRST_SPILL = 6;

  Shape shape = Shape.EMPTY;

  /** The first two labels that parts were added with. */
  @Nullable Label firstLabel;

  private @Nullable Label secondLabel;

  /** What the part at {@link #carrier} carries, or an array of that by position if several do. */
  private @Nullable Object carried;

  private byte carrier;

  private @Nullable Object object0;
  private @Nullable Object object1;
  private @Nullable Object object2;
  private @Nullable Object object3;
  private @Nullable Object object4;
  private @Nullable Object object5;
  long number0;
  long number1;
  long number2;
  long number3;
  private @Nullable Object @Nullable [] moreObjects;
  private long @Nullable [] moreNumbers;

  EventParts() {}

  /** The event that this is a state of. */
  public abstract Draft event();

  /** 0 as published, then counting the releases. */
  public abstract int revision();

  /**
   * The parts as objects, for an event that has been published. A part is the same object for all
   * who ask, and in every state that has it. The caller must not write to the array.
   */
  public abstract LabelledPart[] shared();

  /** How many parts there are, seen or not. */
  public final int size() {
    return shape.size;
  }

  /** An event with no visible part matches nothing, or {@code x IS NULL} would count secrets. */
  public final boolean matches(Condition condition, Label viewer) {
    return showsAny(viewer) && condition.test(this, viewer) == TruthValue.TRUE;
  }

  private boolean showsAny(Label viewer) {
    for (Column column : shape.columns()) {
      if (label(column).canFlowTo(viewer)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public final int first(String name, Label viewer) {
    return firstVisible(shape.find(name), viewer);
  }

  @Override
  public final int next(int position, Label viewer) {
    return firstVisible(shape.column(position).nextVersion(), viewer);
  }

  private int firstVisible(@Nullable Column oldest, Label viewer) {
    for (Column column = oldest; column != null; column = column.nextVersion()) {
      if (label(column).canFlowTo(viewer)) {
        return column.position;
      }
    }
    return -1;
  }

  @Override
  public final Object data(int position) {
    return data(shape.column(position));
  }

  final Object data(Column column) {
    int kind = column.form & Shape.KIND;
    if (kind == Shape.OBJECT) {
      return object(column.slot);
    }
    long bits = number(column.slot);
    return kind == Shape.LONG ? (Object) bits : (Object) Double.longBitsToDouble(bits);
  }

  /** A value as {@link Numbers#approximate} gives it, or NaN if it is no number. */
  final double approximate(Column column) {
    int kind = column.form & Shape.KIND;
    if (kind == Shape.OBJECT) {
      return object(column.slot) instanceof Number boxed ? Numbers.approximate(boxed) : Double.NaN;
    }
    return approximate(number(column.slot), kind == Shape.LONG);
  }

  private static double approximate(long bits, boolean isLong) {
    return isLong ? (double) bits : Double.longBitsToDouble(bits) + 0.0;
  }

  final Label label(Column column) {
    if (column.form < Shape.SECOND_LABEL) {
      return requireNonNull(firstLabel);
    }
    return column.form < Shape.OWN_LABEL
        ? requireNonNull(secondLabel)
        : (Label) object(column.labelSlot);
  }

  /** The label of every part, if it is plain that they have the same. */
  final @Nullable Label onlyLabel() {
    return secondLabel == null ? firstLabel : null;
  }

  final @Nullable CarriedPrivilege carried(int position) {
    return carried == null ? null : carriedAmong(carried, position);
  }

  private @Nullable CarriedPrivilege carriedAmong(Object all, int position) {
    if (all instanceof CarriedPrivilege[] byPosition) {
      return position < byPosition.length ? byPosition[position] : null;
    }
    return position == carrier ? (CarriedPrivilege) all : null;
  }

  final LabelledPart part(Column column) {
    return new LabelledPart(column.name(), label(column), data(column), carried(column.position));
  }

  /** What a part's name and value count towards the limit on size. */
  final long bytes(Column column) {
    return column.name.length() + Handle.bytes(data(column));
  }

  /** The same for all the parts whose labels pass a test. */
  public final long bytes(Predicate<Label> counts) {
    long sum = 0;
    for (Column column : shape.columns()) {
      sum += counts.test(label(column)) ? bytes(column) : 0;
    }
    return sum;
  }

  /** Whether some part's label passes a test. */
  public final boolean hasLabel(Predicate<Label> test) {
    for (Column column : shape.columns()) {
      if (test.test(label(column))) {
        return true;
      }
    }
    return false;
  }

  /** New objects for all the parts. */
  final LabelledPart[] toArray() {
    Column[] columns = shape.columns();
    LabelledPart[] parts = new LabelledPart[columns.length];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = part(columns[i]);
    }
    return parts;
  }

  /**
   * The value of a {@linkplain PlainNames plain} part that is an object, if this is its very name.
   */
  public final @Nullable Object plainObject(String name) {
    PlainNames plain = shape;
    if (name == plain.object0) {
      return object0;
    } else if (name == plain.object1) {
      return object1;
    } else if (name == plain.object2) {
      return object2;
    } else if (name == plain.object3) {
      return object3;
    } else if (name == plain.object4) {
      return object4;
    }
    return name == plain.object5 ? object5 : null;
  }

  /** The same for a number, as {@link #approximate} gives it. NaN if there is none. */
  public final double plainNumber(String name) {
    PlainNames plain = shape;
    if (name == plain.long0 || name == plain.double0) {
      return approximate(number0, name == plain.long0);
    } else if (name == plain.long1 || name == plain.double1) {
      return approximate(number1, name == plain.long1);
    } else if (name == plain.long2 || name == plain.double2) {
      return approximate(number2, name == plain.long2);
    }
    return name == plain.long3 || name == plain.double3
        ? approximate(number3, name == plain.long3)
        : Double.NaN;
  }

  final Object object(int slot) {
    return requireNonNull(
        switch (slot) {
          case 0 -> object0;
          case 1 -> object1;
          case 2 -> object2;
          case 3 -> object3;
          case 4 -> object4;
          case 5 -> object5;
          default -> requireNonNull(moreObjects)[slot - INLINE_OBJECTS];
        });
  }

  final long number(int slot) {
    return switch (slot) {
      case 0 -> number0;
      case 1 -> number1;
      case 2 -> number2;
      case 3 -> number3;
      default -> requireNonNull(moreNumbers)[slot - INLINE_NUMBERS];
    };
  }

  final void append(String name, Label label, Object value) {
    appendObject(name, form(label, Shape.OBJECT), value);
  }

  /** Adds a part whose label is where its form says. */
  final void appendObject(String name, int form, Object value) {
    Shape grown = grown(name, form);
    setObject(grown.slot, value);
    shape = grown;
  }

  final void appendNumber(String name, int form, long bits) {
    Shape grown = grown(name, form);
    int slot = grown.slot;
    switch (slot) {
      case 0 -> number0 = bits;
      case 1 -> number1 = bits;
      case 2 -> number2 = bits;
      case 3 -> number3 = bits;
      default -> spill(slot - INLINE_NUMBERS, bits);
    }
    shape = grown;
  }

  private Shape grown(String name, int form) {
    Shape next = shape.likely(name, form);
    if (next == null) {
      next = shape.plus(name, form);
      if (next.name != name) {
        foundByText();
      }
    }
    return next;
  }

  /** A part is being added whose name is no literal. */
  void foundByText() {}

  final void append(LabelledPart part) {
    append(part.name(), part.label(), part.data());
    if (part.carried != null) {
      carry(part.name(), shape.size - 1, part.carried);
    }
  }

  /** The form of the part that is about to be added with this label. */
  final int form(Label label, int kind) {
    return label == firstLabel ? kind : kind + place(label);
  }

  /** Keeps the label of the part that is being added, and says where. */
  private int place(Label label) {
    if (shape.size == 0) {
      firstLabel = label;
      return Shape.FIRST_LABEL;
    } else if (label.equals(firstLabel)) {
      return Shape.FIRST_LABEL;
    } else if (secondLabel == null) {
      secondLabel = label;
    } else if (!label.equals(secondLabel)) {
      setObject(shape.objects, label);
      return Shape.OWN_LABEL;
    }
    return Shape.SECOND_LABEL;
  }

  private void setObject(int slot, Object value) {
    switch (slot) {
      case 0 -> object0 = value;
      case 1 -> object1 = value;
      case 2 -> object2 = value;
      case 3 -> object3 = value;
      case 4 -> object4 = value;
      case 5 -> object5 = value;
      default -> spill(slot - INLINE_OBJECTS, value);
    }
  }

  private void spill(int index, Object value) {
    if (moreObjects == null) {
      moreObjects = new Object[FIRST_SPILL];
    } else if (index == moreObjects.length) {
      moreObjects = Arrays.copyOf(moreObjects, 2 * index);
    }
    moreObjects[index] = value;
  }

  private void spill(int index, long bits) {
    if (moreNumbers == null) {
      moreNumbers = new long[FIRST_SPILL];
    } else if (index == moreNumbers.length) {
      moreNumbers = Arrays.copyOf(moreNumbers, 2 * index);
    }
    moreNumbers[index] = bits;
  }

  /** Sets all that the part at a position carries. */
  final void carry(String name, int position, CarriedPrivilege privileges) {
    if (carried(position) == null) {
      shape = grown(name, Shape.CARRIES);
    }
    if (position <= Byte.MAX_VALUE
        && (carried == null || (carried instanceof CarriedPrivilege && carrier == position))) {
      carried = privileges;
      carrier = (byte) position;
      return;
    }
    CarriedPrivilege[] all =
        carried instanceof CarriedPrivilege[] several ? several : new CarriedPrivilege[0];
    if (all.length <= position) {
      all = Arrays.copyOf(all, 2 * Math.max(shape.size, position));
    }
    if (carried instanceof CarriedPrivilege one) {
      all[carrier] = one;
    }
    all[position] = privileges;
    carried = all;
  }

  /** Joins the label of every part with another. */
  final void raise(Label floor) {
    if (firstLabel != null && !floor.canFlowTo(firstLabel)) {
      firstLabel = firstLabel.join(floor);
    }
    if (secondLabel != null && !floor.canFlowTo(secondLabel)) {
      secondLabel = secondLabel.join(floor);
    }
    if (shape.hasOwnLabels) {
      for (Column column : shape.columns()) {
        if (column.form >= Shape.OWN_LABEL) {
          setObject(column.labelSlot, label(column).join(floor));
        }
      }
    }
  }

  /** Lets go of the value of a part that has been deleted. */
  final void forget(Column column) {
    if ((column.form & Shape.KIND) == Shape.OBJECT) {
      setObject(column.slot, "");
    }
  }

  /** A copy without gaps, and with only those parts that pass a test. */
  final EventParts only(Predicate<Column> kept) {
    EventParts copy = new Draft(NoOwner.INSTANCE);
    copy.firstLabel =
        firstLabel; // Even with no part left, a draft takes this to be joined already.
    for (Column column : shape.columns()) {
      if (kept.test(column)) {
        copy.append(part(column));
      }
    }
    return copy;
  }

  /** Takes the parts of another in place of its own, and none of its gaps. */
  final void copyFrom(EventParts original) {
    EventParts other = original.shape.gaps() == null ? original : original.only(column -> true);
    shape = other.shape.share();
    firstLabel = other.firstLabel;
    secondLabel = other.secondLabel;
    carried = other.carried instanceof CarriedPrivilege[] several ? several.clone() : other.carried;
    carrier = other.carrier;
    object0 = other.object0;
    object1 = other.object1;
    object2 = other.object2;
    object3 = other.object3;
    object4 = other.object4;
    object5 = other.object5;
    number0 = other.number0;
    number1 = other.number1;
    number2 = other.number2;
    number3 = other.number3;
    moreObjects = other.moreObjects == null ? null : other.moreObjects.clone();
    moreNumbers = other.moreNumbers == null ? null : other.moreNumbers.clone();
  }
}
