package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.access.Internals;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.value.Conversions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One principal's hold on an event, and all that it can do through that.
 *
 * <p>Each read asks {@link #sees} about the part, with the input label of that moment. Each write
 * gets its label from the output label.
 */
public sealed interface Handle extends Event permits Draft, Received {
  /** Who it was given to. */
  Principal owner();

  /** All its parts, seen or not. */
  Parts parts();

  /** The integrity that its subscription asks for, beyond that of the input label. */
  @Nullable Label endorsers();

  /** Where its changes go. */
  Draft writable();

  /** For the host: the event as it would be published, or as it stands if it was received. */
  Parts preview();

  /** The event as a handle, if it was given to this principal. */
  static Handle ownedBy(Principal principal, Event event) {
    // Each class is quicker to test for than the interface.
    if (event instanceof Draft draft && draft.isOwnedBy(principal)) {
      return draft;
    } else if (event instanceof Received received && received.owner() == principal) {
      return received;
    }
    requireNonNull(event, "event");
    throw new IllegalArgumentException(
        "This event belongs to someone else. Use one that this unit or port created or received.");
  }

  /** What a change to a handle throws, once that is published or released. */
  static IllegalStateException readOnly(String state) {
    return new IllegalStateException(
        "This event is already " + state + ", and so read-only. Create or clone another.");
  }

  /** Whether a part with this label is visible now. */
  default boolean sees(Label label) {
    return owner().sees(label, endorsers());
  }

  /** Whether a condition holds of the parts that can be seen now. */
  default boolean matches(Condition condition) {
    return parts().matches(condition, owner().viewer(endorsers()));
  }

  /** The parts that can be seen now. Nothing is granted. */
  default List<LabelledPart> visibleParts() {
    return visible().map(parts()::part).toList();
  }

  /** What {@code toString} gives. */
  default String describe() {
    return visible()
        .map(column -> column.name + "=" + parts().data(column))
        .collect(Collectors.joining(", ", "Event{", "}"));
  }

  // A foreign collection runs its owner's code while it is copied, and that code may change labels
  // or publish. So each value is frozen before anything else is looked at.

  @Override
  default Event addPart(String name, Object data) {
    Object value = freeze(data);
    writable().add(name, owner().out(), value);
    return this;
  }

  @Override
  default Event addPart(Label label, String name, Object data) {
    Object value = freeze(data);
    writable().add(name, owner().labelFor(label), value);
    return this;
  }

  @Override
  default Event addSecretPart(String name, Object data, Tag... tags) {
    Object value = freeze(data);
    writable().add(name, owner().checkSize(owner().out().plusSecrecy(tags)), value);
    return this;
  }

  @Override
  default Event addPart(String name, long data) {
    writable().add(name, owner().out(), Shape.LONG, data);
    return this;
  }

  @Override
  default Event addPart(String name, double data) {
    writable().add(name, owner().out(), Shape.DOUBLE, Double.doubleToLongBits(data));
    return this;
  }

  @Override
  default Event addPart(String name, char data) {
    return addPart(name, (Object) data);
  }

  @Override
  default Event addPart(Label label, String name, long data) {
    writable().add(name, owner().labelFor(label), Shape.LONG, data);
    return this;
  }

  @Override
  default Event addPart(Label label, String name, double data) {
    writable().add(name, owner().labelFor(label), Shape.DOUBLE, Double.doubleToLongBits(data));
    return this;
  }

  @Override
  default Event addPart(Label label, String name, char data) {
    return addPart(label, name, (Object) data);
  }

  @Override
  default Event addVisibleParts(Event from) {
    List<LabelledPart> visible = ownedBy(owner(), from).visibleParts();
    Draft target = writable();
    target.checkRoom(visible.size());
    Label out = owner().out();
    for (LabelledPart part : visible) {
      target.add(
          part.name(), Label.of(part.label().join(out).secrecy(), out.integrity()), part.data());
    }
    return this;
  }

  @Override
  default Event attachPrivilegeToPart(String name, Tag tag, Privilege... privileges) {
    writable().attach(name, tag, privileges);
    return this;
  }

  @Override
  default List<Part> readPart(String name) {
    List<Part> versions = new ArrayList<>(1);
    for (Column column = visibleFrom(parts().shape.find(name));
        column != null;
        column = visibleFrom(column.nextVersion())) {
      versions.add(parts().part(takePrivileges(column)));
    }
    return Collections.unmodifiableList(versions);
  }

  @Override
  default List<String> partNames() {
    return visible().map(Column::name).distinct().toList();
  }

  @Override
  default boolean has(String name) {
    return visibleFrom(parts().shape.find(name)) != null;
  }

  @Override
  default <T> T get(String name, Class<T> type) {
    return Conversions.as(parts().data(only(name)), type, name);
  }

  @Override
  default String getString(String name) {
    return get(name, String.class);
  }

  @Override
  default long getLong(String name) {
    Column column = only(name);
    return (column.form & Shape.KIND) == Shape.LONG
        ? parts().number(column.slot)
        : Conversions.as(parts().data(column), Long.class, name);
  }

  @Override
  default double getDouble(String name) {
    Column column = only(name);
    return (column.form & Shape.KIND) == Shape.DOUBLE
        ? Double.longBitsToDouble(parts().number(column.slot))
        : Conversions.as(parts().data(column), Double.class, name);
  }

  /** The frozen value that stands for {@code data}. May run the caller's collection code. */
  static Object freeze(Object data) {
    return data instanceof String || data instanceof Tag ? data : Internals.freeze(data);
  }

  /** The one visible part of this name, whose privileges are taken. */
  private Column only(String name) {
    Column oldest = parts().shape.find(name);
    return oldest != null && oldest.newest && sees(parts().label(oldest))
        ? takePrivileges(oldest)
        : onlyAmong(oldest, name);
  }

  private Column onlyAmong(@Nullable Column oldest, String name) {
    Column found = null;
    int versions = 0;
    for (Column column = visibleFrom(oldest);
        column != null;
        column = visibleFrom(column.nextVersion())) {
      found = takePrivileges(column);
      versions++;
    }
    if (found == null) {
      throw new NoSuchElementException(
          "No part '"
              + name
              + "' is visible. Check its name and the input label, or test with Event.has first.");
    }
    if (versions > 1) {
      throw new IllegalStateException(
          "Several parts '" + name + "' are visible. Use readPart, or subscribe with endorsedBy.");
    }
    return found;
  }

  /** This version of a part if it is visible, or else the next that is. */
  private @Nullable Column visibleFrom(@Nullable Column version) {
    Column column = version;
    while (column != null && !sees(parts().label(column))) {
      column = column.nextVersion();
    }
    return column;
  }

  private Stream<Column> visible() {
    return Stream.of(parts().shape.columns()).filter(column -> sees(parts().label(column)));
  }

  private Column takePrivileges(Column column) {
    Carried carried = parts().carried(column.position);
    if (carried != null) {
      owner().grantAll(carried);
    }
    return column;
  }
}
