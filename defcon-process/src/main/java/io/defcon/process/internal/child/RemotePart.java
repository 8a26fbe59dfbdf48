package io.defcon.process.internal.child;

import io.defcon.Label;
import io.defcon.Part;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of a part. Not a record, which a unit could send as a value. */
final class RemotePart implements Part {
  private final String name;
  private final Label label;
  private final Object data;

  RemotePart(String name, Label label, Object data) {
    this.name = name;
    this.label = label;
    this.data = data;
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
    return other instanceof RemotePart part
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
