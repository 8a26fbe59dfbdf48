package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.internal.access.Internals;
import io.defcon.internal.flow.LabelledPart.Carried;
import io.defcon.internal.flow.LabelledPart.Unboxed;
import io.defcon.internal.selector.Condition;
import io.defcon.internal.value.Conversions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One principal's view of an event: a draft, or a delivery with its private changes.
 *
 * <p>Every read goes through {@link LabelledPart#visibleAt} with the label of that moment, and
 * every write is joined with the output label twice: when it is made, and when it leaves.
 */
@SuppressWarnings("ReferenceEquality") // Parts and principals are told apart by identity.
public final class Handle implements Event {
  private static final int MAX_USUAL_PARTS = 16;

  private final Viewpoint viewpoint;

  /** Null for a draft. */
  private final @Nullable History history;

  /**
   * It has free places only while it is this handle's alone and may be written, and never more than
   * the limit on parts allows. So an addition that finds a free place has nothing else to check.
   */
  private LabelledPart[] parts;

  private int size;

  /** The parts from here on were added through this handle. */
  private int firstAdded;

  private @Nullable Changes changes;
  private boolean readOnly;

  /** What a delivery looked like before its first change, and which of those parts are deleted. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Changes(LabelledPart[] dispatched, List<LabelledPart> deleted, int addedEarlier) {}

  private Handle(Viewpoint viewpoint, @Nullable History history, LabelledPart[] parts, int size) {
    this.viewpoint = viewpoint;
    this.history = history;
    this.parts = parts;
    this.size = size;
    this.firstAdded = size;
  }

  /** A new event. */
  public static Handle draft(Viewpoint viewpoint) {
    return new Handle(viewpoint, null, new LabelledPart[viewpoint.principal.usualParts], 0);
  }

  /** A delivery of one state of an event. */
  public static Handle received(Viewpoint viewpoint, History history, int revision) {
    LabelledPart[] parts = history.state(revision);
    return new Handle(viewpoint, history, parts, parts.length);
  }

  /** A delivery of the state that has just been judged. */
  public static Handle received(Viewpoint viewpoint, Matching judged) {
    return new Handle(viewpoint, judged.event, judged.parts, judged.parts.length);
  }

  /** The event as a handle, if it was given to this principal. */
  public static Handle ownedBy(Principal principal, Event event) {
    if (requireNonNull(event, "event") instanceof Handle handle
        && handle.viewpoint.principal == principal) {
      return handle;
    }
    throw new IllegalArgumentException(
        "This event belongs to someone else. Use one that this unit or port created or received.");
  }

  /** A draft with all the parts, seen or not, each raised to {@code label} and the output. */
  public Handle copy(Viewpoint plain, Label label) {
    Label floor = stamp(label);
    LabelledPart[] copies = new LabelledPart[size];
    Arrays.setAll(copies, i -> parts[i].raisedTo(floor));
    return new Handle(plain, null, copies, size);
  }

  /** The parts to publish, each joined with the output label as it is now. */
  public LabelledPart[] partsToPublish() {
    if (history != null) {
      throw new IllegalStateException(
          "A received event cannot be published. Release it, or publish a clone of it.");
    }
    checkWritable();
    trim();
    raiseFrom(0);
    int usual = Math.min(size - firstAdded, MAX_USUAL_PARTS);
    if (viewpoint.principal.usualParts != usual) {
      viewpoint.principal.usualParts = usual;
    }
    return parts;
  }

  /** Makes the handle read-only, once the result of {@link #partsToPublish} has been accepted. */
  public void published() {
    readOnly = true;
  }

  /** Merges the changes into the event. Returns the number of the new state, or 0 if none. */
  public int release() {
    if (history == null) {
      throw new IllegalStateException("Only a received event can be released. Publish this one.");
    }
    if (changes != null) {
      return merge(history, changes);
    }
    readOnly = true;
    return 0;
  }

  private int merge(History event, Changes made) {
    trim();
    readOnly = true;
    changes = null;
    raiseFrom(firstAdded);
    // The unit may have read secrets since it asked for a deletion.
    made.deleted.removeIf(part -> !viewpoint.principal.out().canFlowTo(part.label()));
    return event.merge(
        viewpoint.principal, made.deleted, Arrays.copyOfRange(parts, firstAdded, size));
  }

  /** Drops the changes that were not released, and makes the handle read-only. */
  public void abandon() {
    if (changes != null) {
      parts = changes.dispatched;
      size = parts.length;
      firstAdded = size;
      changes = null;
    }
    readOnly = true;
  }

  /** For the host: the event as it would be published, or as it stands if it was received. */
  public History preview() {
    Label floor = history == null && !readOnly ? viewpoint.principal.out() : null;
    return new History(
        Arrays.stream(parts, 0, size)
            .map(part -> floor == null ? part : part.raisedTo(floor))
            .toArray(LabelledPart[]::new));
  }

  /** The event that this is a delivery of. */
  public History history() {
    return requireNonNull(history);
  }

  // A foreign collection runs its owner's code while it is copied, and that code may change labels
  // or publish. So each value is frozen before anything else is looked at.

  @Override
  public Event addPart(String name, Object data) {
    Object value = Internals.freeze(data);
    return add(name, viewpoint.principal.out(), value, 0);
  }

  @Override
  public Event addPart(Label label, String name, Object data) {
    Object value = Internals.freeze(data);
    return add(name, stamp(label), value, 0);
  }

  @Override
  public Event addSecretPart(String name, Object data, Tag... tags) {
    Object value = Internals.freeze(data);
    Principal owner = viewpoint.principal;
    return add(name, owner.checkSize(owner.out().plusSecrecy(tags)), value, 0);
  }

  @Override
  public Event addPart(String name, long data) {
    return add(name, viewpoint.principal.out(), Unboxed.LONG, data);
  }

  @Override
  public Event addPart(String name, double data) {
    return add(name, viewpoint.principal.out(), Unboxed.DOUBLE, Double.doubleToLongBits(data));
  }

  @Override
  public Event addPart(String name, char data) {
    return add(name, viewpoint.principal.out(), data, 0);
  }

  @Override
  public Event addPart(Label label, String name, long data) {
    return add(name, stamp(label), Unboxed.LONG, data);
  }

  @Override
  public Event addPart(Label label, String name, double data) {
    return add(name, stamp(label), Unboxed.DOUBLE, Double.doubleToLongBits(data));
  }

  @Override
  public Event addPart(Label label, String name, char data) {
    return add(name, stamp(label), data, 0);
  }

  @Override
  public Event addVisibleParts(Event from) {
    List<LabelledPart> visible = ownedBy(viewpoint.principal, from).visibleParts();
    makeRoom(visible.size());
    Label out = viewpoint.principal.out();
    for (LabelledPart part : visible) {
      Label label = Label.of(part.label().join(out).secrecy(), out.integrity());
      add(part.name(), label, part.value, part.bits);
    }
    return this;
  }

  @Override
  public Event delPart(Label label, String name) {
    requireNonNull(name, "name");
    Label target = label.join(viewpoint.principal.out());
    checkWritable();
    Label viewer = viewpoint.label();
    IntPredicate goes =
        i ->
            parts[i].isNamed(name)
                && parts[i].label().equals(target)
                && (i >= firstAdded || parts[i].visibleAt(viewer));
    if (IntStream.range(0, size).noneMatch(goes)) {
      return this;
    }
    makeRoom(0);
    List<LabelledPart> kept = new ArrayList<>(size);
    int others = firstAdded;
    for (int i = 0; i < size; i++) {
      if (!goes.test(i)) {
        kept.add(parts[i]);
      } else if (i < firstAdded) {
        others--;
        if (changes != null) {
          changes.deleted.add(parts[i]);
        }
      }
    }
    parts = kept.toArray(new LabelledPart[0]);
    size = parts.length;
    firstAdded = others;
    return this;
  }

  @Override
  public Event attachPrivilegeToPart(String name, Tag tag, Privilege... privileges) {
    checkWritable();
    int last = size - 1;
    while (last >= firstAdded && !parts[last].isNamed(name)) {
      last--;
    }
    Carried carried = last >= firstAdded ? parts[last].carried : null;
    for (Privilege privilege : privileges) {
      viewpoint.principal.checkMayDelegate(tag, privilege);
      carried = new Carried(tag, privilege, carried);
    }
    if (last >= firstAdded) {
      parts[last] = parts[last].carrying(carried);
      return this;
    }
    throw new NoSuchElementException(
        "No part '" + name + "' was added through this handle. Add it before attaching to it.");
  }

  @Override
  public List<Part> readPart(String name) {
    Label viewer = viewpoint.label();
    List<Part> versions = new ArrayList<>(1);
    for (int i = 0; i < size; i++) {
      if (parts[i].isNamed(name) && parts[i].visibleAt(viewer)) {
        versions.add(takePrivileges(parts[i]));
      }
    }
    return Collections.unmodifiableList(versions);
  }

  @Override
  public List<String> partNames() {
    return visible().map(LabelledPart::name).distinct().toList();
  }

  @Override
  public boolean has(String name) {
    Label viewer = viewpoint.label();
    for (int i = 0; i < size; i++) {
      if (parts[i].isNamed(name) && parts[i].visibleAt(viewer)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public <T> T get(String name, Class<T> type) {
    return Conversions.as(only(name).data(), type, name);
  }

  @Override
  public String getString(String name) {
    LabelledPart part = only(name);
    return part.value instanceof String text
        ? text
        : Conversions.as(part.data(), String.class, name);
  }

  @Override
  public long getLong(String name) {
    LabelledPart part = only(name);
    return part.value == Unboxed.LONG ? part.bits : Conversions.as(part.data(), Long.class, name);
  }

  @Override
  public double getDouble(String name) {
    LabelledPart part = only(name);
    return part.value == Unboxed.DOUBLE
        ? Double.longBitsToDouble(part.bits)
        : Conversions.as(part.data(), Double.class, name);
  }

  @Override
  public String toString() {
    return visible().map(LabelledPart::toString).collect(Collectors.joining(", ", "Event{", "}"));
  }

  /** The parts that can be seen now. Nothing is granted. */
  public List<LabelledPart> visibleParts() {
    Label viewer = viewpoint.label();
    List<LabelledPart> visible = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      if (parts[i].visibleAt(viewer)) {
        visible.add(parts[i]);
      }
    }
    return visible;
  }

  /** Whether a condition holds of the parts that can be seen now. */
  public boolean matches(Condition condition) {
    return History.matches(
        size == parts.length ? parts : Arrays.copyOf(parts, size), condition, viewpoint.label());
  }

  private Stream<LabelledPart> visible() {
    return visibleParts().stream();
  }

  private LabelledPart only(String name) {
    Label viewer = viewpoint.label();
    int hash = name.hashCode();
    LabelledPart found = null;
    int versions = 0;
    for (int i = 0; i < size; i++) {
      LabelledPart part = parts[i];
      if (part.isNamed(name, hash) && part.visibleAt(viewer)) {
        found = part.carried == null ? part : takePrivileges(part);
        versions++;
      }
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

  private LabelledPart takePrivileges(LabelledPart part) {
    for (Carried carried = part.carried; carried != null; carried = carried.next()) {
      viewpoint.principal.grant(carried.tag(), carried.privilege());
    }
    return part;
  }

  private Label stamp(Label label) {
    return viewpoint.principal.checkSize(label.join(viewpoint.principal.out()));
  }

  private void raiseFrom(int first) {
    Label out = viewpoint.principal.out();
    for (int i = first; i < size; i++) {
      LabelledPart raised = parts[i].raisedTo(out);
      if (raised != parts[i]) {
        parts[i] = raised;
      }
    }
  }

  private Event add(String name, Label label, Object value, long bits) {
    LabelledPart part = new LabelledPart(name, label, value, bits, null);
    if (size == parts.length) {
      makeRoom(1);
    }
    parts[size++] = part;
    return this;
  }

  /** Readies the list for a change. Only the unit's own parts count against its limit. */
  private void makeRoom(int more) {
    checkWritable();
    Principal owner = viewpoint.principal;
    if (history != null && changes == null) {
      changes = new Changes(parts, new ArrayList<>(0), history.partsAddedBy(owner));
    }
    long own = (changes == null ? 0L : changes.addedEarlier) + size - firstAdded;
    owner.checkLimit(Limit.PARTS_PER_EVENT, own + more);
    if (size + more <= parts.length) {
      return;
    }
    long allowed = owner.quota().count(Limit.PARTS_PER_EVENT) - own;
    long wanted = Math.max(more, history == null ? Math.max(size, 8) : size - firstAdded);
    parts = Arrays.copyOf(parts, size + (int) Math.min(wanted, allowed));
  }

  private void trim() {
    if (parts.length != size) {
      parts = Arrays.copyOf(parts, size);
    }
  }

  private void checkWritable() {
    if (readOnly) {
      throw new IllegalStateException(
          "This event is already "
              + (history == null ? "published" : "released")
              + ", and so read-only. Create or clone another.");
    }
  }
}
