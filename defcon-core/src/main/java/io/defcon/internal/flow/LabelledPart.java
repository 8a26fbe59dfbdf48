package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A part as an object. One is made only for whoever asks for it. Immutable. */
public final class LabelledPart implements Part {
  private final String name;
  private final Label label;
  private final Object data;
  final @Nullable CarriedPrivilege carried;

  LabelledPart(String name, Label label, Object data, @Nullable CarriedPrivilege carried) {
    this.name = name;
    this.label = label;
    this.data = data;
    this.carried = carried;
  }

  /** A part of another node's. The caller has checked its label and privileges, and frozen it. */
  public static LabelledPart imported(
      String name, Label label, Object data, List<Map.Entry<Tag, Privilege>> privileges) {
    CarriedPrivilege carried = null;
    for (Map.Entry<Tag, Privilege> privilege : privileges) {
      carried = new CarriedPrivilege(privilege.getKey(), privilege.getValue(), carried);
    }
    return new LabelledPart(requireNonNull(name, "name"), label, data, carried);
  }

  /** What reading it grants, each once. */
  public List<Map.Entry<Tag, Privilege>> privileges() {
    return carried == null
        ? List.of()
        : Stream.iterate(carried, Objects::nonNull, CarriedPrivilege::next)
            .map(one -> Map.entry(one.tag(), one.privilege()))
            .distinct()
            .toList();
  }

  /** Whether reading it grants anything. */
  public boolean carriesPrivileges() {
    return carried != null;
  }

  /** Whether the part exists for a viewer at this label. */
  public boolean visibleAt(Label viewer) {
    return label.canFlowTo(viewer);
  }

  LabelledPart raisedTo(Label floor) {
    return floor.canFlowTo(label) ? this : new LabelledPart(name, label.join(floor), data, carried);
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
    return data;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LabelledPart part
        && name.equals(part.name)
        && label.equals(part.label)
        && data.equals(part.data);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, label, data);
  }

  @Override
  public String toString() {
    return name + "=" + data;
  }
}
