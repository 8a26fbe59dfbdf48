package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.selector.Selectable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A part. Immutable, and shared by all who receive it. */
public final class LabelledPart implements Part, Selectable<Label> {
  /** One privilege that a part carries, and the rest. */
  record Carried(Tag tag, Privilege privilege, @Nullable Carried next) {}

  /** Stands in for the value when that is in {@code bits}. */
  enum Unboxed {
    LONG,
    DOUBLE
  }

  private final String name;
  private final int nameHash;
  private final Label label;
  final Object value;
  final long bits;
  final @Nullable Carried carried;

  LabelledPart(String name, Label label, Object value, long bits, @Nullable Carried carried) {
    this.name = requireNonNull(name, "name");
    this.nameHash = name.hashCode();
    this.label = label;
    this.value = value;
    this.bits = bits;
    this.carried = carried;
  }

  /** A part of another node's. The caller has checked its label and privileges, and frozen it. */
  public static LabelledPart imported(
      String name, Label label, Object value, List<Map.Entry<Tag, Privilege>> privileges) {
    Carried carried = null;
    for (Map.Entry<Tag, Privilege> privilege : privileges) {
      carried = new Carried(privilege.getKey(), privilege.getValue(), carried);
    }
    if (value instanceof Long whole) {
      return new LabelledPart(name, label, Unboxed.LONG, whole, carried);
    }
    return value instanceof Double real
        ? new LabelledPart(name, label, Unboxed.DOUBLE, Double.doubleToLongBits(real), carried)
        : new LabelledPart(name, label, value, 0, carried);
  }

  /** What reading it grants, each once. */
  public List<Map.Entry<Tag, Privilege>> privileges() {
    return carried == null
        ? List.of()
        : Stream.iterate(carried, Objects::nonNull, Carried::next)
            .map(one -> Map.entry(one.tag, one.privilege))
            .distinct()
            .toList();
  }

  @Override
  public boolean visibleAt(Label viewer) {
    return label.canFlowTo(viewer);
  }

  @Override
  public boolean isNamed(String other, int hash) {
    return nameHash == hash && name.equals(other);
  }

  @Override
  public int nameHash() {
    return nameHash;
  }

  boolean isNamed(String other) {
    return isNamed(other, other.hashCode());
  }

  /** This part, at its label joined with another. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut.
  LabelledPart raisedTo(Label floor) {
    return floor == label || floor.canFlowTo(label)
        ? this
        : new LabelledPart(name, label.join(floor), value, bits, carried);
  }

  /** Whether reading it grants anything. */
  public boolean carriesPrivileges() {
    return carried != null;
  }

  LabelledPart carrying(@Nullable Carried privileges) {
    return new LabelledPart(name, label, value, bits, privileges);
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Label label() {
    return label;
  }

  @Override
  public Object data() {
    if (value == Unboxed.LONG) {
      return bits;
    }
    return value == Unboxed.DOUBLE ? (Object) Double.longBitsToDouble(bits) : value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LabelledPart part
        && name.equals(part.name)
        && label.equals(part.label)
        && data().equals(part.data());
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, label, data());
  }

  @Override
  public String toString() {
    return name + "=" + data();
  }
}
