package io.defcon.internal.flow;

import static io.defcon.internal.apiaccess.ApiAccess.Installed.API;
import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import java.util.List;

/**
 * One principal's hold on an event, and all that it can do through that.
 *
 * <p>Each read goes through its {@link View}. Each write goes to a {@link Draft}.
 */
public sealed interface Handle extends Event permits Draft, ReceivedEvent {
  /** Who it was given to. */
  Principal owner();

  /** All its parts, seen or not. */
  EventParts parts();

  /** What its owner can read of it. */
  View view();

  /** Where its changes go. */
  Draft writable();

  /** For the host: the event as it would be published, or as it stands if it was received. */
  EventParts preview();

  /** The event as a handle, if it was given to this principal. */
  static Handle ownedBy(Principal principal, Event event) {
    // Each class is quicker to test for than the interface.
    if (event instanceof Draft draft && draft.isOwnedBy(principal)) {
      return draft;
    } else if (event instanceof ReceivedEvent received && received.owner() == principal) {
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

  /** The parts that can be seen now. Nothing is granted. */
  default List<LabelledPart> visibleParts() {
    return view().visibleParts();
  }

  // A foreign collection runs its owner's code while it is copied, and that code may change labels
  // or publish. So each value is frozen before anything else is looked at.

  @Override
  default Event addPart(String name, Object data) {
    Object value = freeze(data);
    writable().add(null, name, value);
    return this;
  }

  @Override
  default Event addPart(Label label, String name, Object data) {
    Object value = freeze(data);
    writable().add(requireNonNull(label, "label"), name, value);
    return this;
  }

  @Override
  default Event addSecretPart(String name, Object data, Tag... tags) {
    Object value = freeze(data);
    writable().add(owner().out().plusSecrecy(tags), name, value);
    return this;
  }

  @Override
  default Event addPart(String name, long data) {
    writable().add(null, name, Shape.LONG, data);
    return this;
  }

  @Override
  default Event addPart(String name, double data) {
    writable().add(null, name, Shape.DOUBLE, Double.doubleToLongBits(data));
    return this;
  }

  @Override
  default Event addPart(String name, char data) {
    return addPart(name, (Object) data);
  }

  @Override
  default Event addPart(Label label, String name, long data) {
    writable().add(requireNonNull(label, "label"), name, Shape.LONG, data);
    return this;
  }

  @Override
  default Event addPart(Label label, String name, double data) {
    writable()
        .add(requireNonNull(label, "label"), name, Shape.DOUBLE, Double.doubleToLongBits(data));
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
    target.takeRoom(visible.size(), bytesOfAll(visible));
    Label out = owner().out();
    for (LabelledPart part : visible) {
      target.append(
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
    return view().readPart(name);
  }

  @Override
  default List<String> partNames() {
    return view().partNames();
  }

  @Override
  default boolean has(String name) {
    return view().has(name);
  }

  @Override
  default <T> T get(String name, Class<T> type) {
    return view().get(name, type);
  }

  @Override
  default String getString(String name) {
    return get(name, String.class);
  }

  @Override
  default long getLong(String name) {
    return view().getLong(name);
  }

  @Override
  default double getDouble(String name) {
    return view().getDouble(name);
  }

  /** The frozen value that stands for {@code data}. May run the caller's collection code. */
  static Object freeze(Object data) {
    return data instanceof String || data instanceof Tag ? data : API.freeze(data);
  }

  /** What a frozen value counts towards the limit on size. */
  static long bytes(Object value) {
    return value instanceof String text ? text.length() : API.bytes(value);
  }

  /** The same for the names and values of parts. */
  static long bytesOfAll(List<LabelledPart> parts) {
    long sum = 0;
    for (LabelledPart part : parts) {
      sum += part.name().length() + bytes(part.data());
    }
    return sum;
  }
}
