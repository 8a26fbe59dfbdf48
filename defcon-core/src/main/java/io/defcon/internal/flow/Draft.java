package io.defcon.internal.flow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Limit;
import io.defcon.Privilege;
import io.defcon.Tag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An event as its author holds it. Once published, the same object is the state that every receiver
 * reads, each through a {@link ReceivedEvent} of its own.
 *
 * <p>Every write is joined with the output label twice: when it is made, and when it leaves.
 */
@SuppressWarnings("ReferenceEquality") // What is only equal takes the longer way to the same end.
public non-sealed class Draft extends EventParts implements Handle {
  /** So many parts are within the limit of any owner that gives its drafts a stamp. */
  static final int FREE_PARTS = 32;

  /** So many bytes are within any owner's limit. */
  private static final long FREE_BYTES = 1 << 20;

  static final int UNSTAMPED = -1;

  private static final AtomicReferenceFieldUpdater<Draft, History> HISTORY =
      AtomicReferenceFieldUpdater.newUpdater(Draft.class, History.class, "history");

  /** Null once it is published. */
  private @Nullable Principal writer;

  protected final Author author;

  /**
   * The version of the owner's output label when this was made. While that is current, every label
   * here has been joined with the output label, and need not be again.
   */
  private int stamp;

  /** The parts from here on were added through this handle. */
  private int firstAdded;

  /** What counts against the owner's limit: the names and values that it has added or copied. */
  long bytes;

  /** Most events are never changed or taken apart, and so never get one. */
  private volatile @Nullable History history;

  /**
   * Sets these classes up, which a unit must not be the first to do: it could leave them no stack.
   */
  public static void prepare() {
    Draft sample = new Draft(NoOwner.INSTANCE);
    sample.addPart("part", 0);
    sample.history();
    IndexCache.prepare();
    HandlerCaller unused = HandlerCaller.of(event -> {});
  }

  /** An event without parts. */
  public Draft(Principal owner) {
    this(owner, owner.author, owner.out(), owner.draftStamp());
  }

  /** Takes the owner's author, output label and {@link Principal#draftStamp}. */
  protected Draft(Principal owner, Author author, Label out, int stamp) {
    this.writer = owner;
    this.author = author;
    this.firstLabel = out;
    this.stamp = stamp;
  }

  /**
   * An event that was published elsewhere or earlier. It takes an array that nobody writes again.
   */
  public Draft(LabelledPart[] published, Author author) {
    this.author = author;
    for (LabelledPart part : published) {
      append(part);
    }
    bytes = Handle.bytesOfAll(Arrays.asList(published));
    history = new History(this, published);
  }

  /** Starts from another event's parts, none of which counts as added here. */
  final void beginWith(EventParts others) {
    copyFrom(others);
    firstAdded = size();
    stamp = UNSTAMPED;
  }

  /** Makes a new draft a clone: all the parts, seen or not, raised to a label and the output. */
  public final Draft cloning(Handle original, Label label) {
    Label floor = owner().labelFor(requireNonNull(label, "label"));
    beginWith(original.parts());
    bytes = original instanceof Draft own ? own.bytes : original.view().bytes();
    raise(floor);
    return this;
  }

  /** The event as a draft, if it is this principal's to publish. */
  public static Draft of(Principal principal, Event event) {
    if (Handle.ownedBy(principal, event) instanceof Draft draft) {
      return draft;
    }
    throw new IllegalStateException(
        "A received event cannot be published. Release it, or publish a clone of it.");
  }

  /** Before it is sent: joins each part's label with the output label as it is now. */
  public final void seal() {
    if (writer == null || stamp != writer.outVersion) {
      closeGaps();
      checkWritable();
      raise(owner().out());
    }
  }

  /** The size of the names and values that its author put in, as if written out in full. */
  public final long writtenBytes() {
    return bytes;
  }

  /** Makes it read-only, once it has been sealed and is certain to be sent. */
  public final void published() {
    writer = null;
  }

  @Override
  public final EventParts preview() {
    Draft copy = new Draft(NoOwner.INSTANCE);
    copy.copyFrom(this);
    if (writer != null) {
      copy.raise(owner().out());
    }
    return copy;
  }

  @Override
  public final Principal owner() {
    return writer != null ? writer : requireNonNullElse(author.principal, NoOwner.INSTANCE);
  }

  final boolean isOwnedBy(Principal principal) {
    return author == principal.author;
  }

  @Override
  public final EventParts parts() {
    return this;
  }

  @Override
  public final View view() {
    return new View(owner(), this, null);
  }

  @Override
  public final Draft writable() {
    return this;
  }

  @Override
  final void foundByText() {
    if (writer != null) {
      writer.expectAliases();
    }
  }

  @Override
  public final Event delPart(Label label, String name) {
    delete(label, name, this);
    return this;
  }

  /** Takes the label that the part is asked to have, if any. */
  final void add(@Nullable Label asked, String name, Object value) {
    int form = admit(asked, name, Shape.OBJECT, Handle.bytes(value));
    appendObject(owner().interned(name), form, value);
  }

  final void add(@Nullable Label asked, String name, int kind, long bits) {
    int form = admit(asked, name, kind, Long.BYTES);
    appendNumber(owner().interned(name), form, bits);
  }

  /**
   * Joins a new part's label with the output label, checks the limits, and gives the part's form.
   */
  private int admit(@Nullable Label asked, String name, int kind, long valueBytes) {
    long total = bytes + requireNonNull(name, "name").length() + valueBytes;
    if (writer == null
        || stamp != writer.outVersion
        || shape.size >= FREE_PARTS
        || total > FREE_BYTES) {
      return admitSlowly(asked, kind, total - bytes);
    }
    int form =
        (asked == null ? writer.out() : asked) == firstLabel
            ? kind
            : form(writer.labelFor(asked), kind);
    bytes = total;
    return form;
  }

  private int admitSlowly(@Nullable Label asked, int kind, long moreBytes) {
    Label label = owner().labelFor(asked);
    takeRoom(1, moreBytes);
    return form(label, kind);
  }

  final void delete(Label label, String name, Handle through) {
    Label target = label.join(owner().out());
    requireNonNull(name, "name");
    checkWritable();
    Predicate<Column> deletable =
        column -> (column.position >= firstAdded || through.view().sees(target));
    if (shape instanceof WideShape wide) {
      leaveGaps(wide, name, target, deletable);
    } else {
      rebuildWithout(name, column -> label(column).equals(target) && deletable.test(column));
    }
  }

  /** A small event is built anew, and so keeps a shape that others share. */
  private void rebuildWithout(String name, Predicate<Column> chosen) {
    List<Column> gone = new ArrayList<>(1);
    for (Column column = shape.find(name); column != null; column = column.nextVersion()) {
      if (chosen.test(column)) {
        gone.add(column);
      }
    }
    if (!gone.isEmpty()) {
      EventParts rest = only(column -> !gone.contains(column));
      gone.forEach(this::countOut);
      renumber(rest, (int) gone.stream().filter(column -> column.position < firstAdded).count());
    }
  }

  /** From the newest back: those that must stay are older than all that may go. */
  private void leaveGaps(WideShape before, String name, Label target, Predicate<Column> deletable) {
    stamp = UNSTAMPED; // So that sealing it closes them.
    WideShape wide = before.forDeleting();
    shape = wide;
    for (Column column = wide.index().newest(name, target, this);
        column != null && deletable.test(column);
        column = wide.index().newest(name, target, this)) {
      wide = wide.minus(column, column.position < firstAdded);
      countOut(column);
      shape = wide;
      forget(column);
    }
    if (requireNonNull(wide.gaps()).all() > size()) {
      closeGaps();
    }
  }

  private void countOut(Column column) {
    deleting(column.position);
    bytes = Math.max(0, bytes - bytes(column));
  }

  private void closeGaps() {
    if (shape.gaps() != null) {
      renumber(this, inheritedGaps());
    }
  }

  private int inheritedGaps() {
    WideShape.Gaps gaps = shape.gaps();
    return gaps == null ? 0 : gaps.inherited();
  }

  private void renumber(EventParts rest, int inheritedGone) {
    copyFrom(rest);
    firstAdded -= inheritedGone;
    renumbered();
  }

  /** The part at this position is about to be deleted. */
  void deleting(int position) {}

  /** The parts that are left have moved up into the positions of the deleted ones. */
  void renumbered() {}

  final void attach(String partName, Tag tag, Privilege[] privileges) {
    checkWritable();
    String name = owner().interned(partName);
    int last = shape.lastPosition(name);
    CarriedPrivilege all = last >= firstAdded ? carried(last) : null;
    if (privileges.length == 1) { // The JIT prepares for a long loop.
      all = carrying(tag, privileges[0], all);
    } else {
      for (Privilege privilege : privileges) {
        all = carrying(tag, privilege, all);
      }
    }
    if (last < firstAdded) {
      throw new NoSuchElementException(
          "No part '" + name + "' was added through this handle. Add it before attaching to it.");
    } else if (all != null) {
      carry(name, last, all);
    }
  }

  private CarriedPrivilege carrying(
      Tag tag, Privilege privilege, @Nullable CarriedPrivilege others) {
    owner().checkMayDelegate(tag, privilege);
    return new CarriedPrivilege(tag, privilege, others);
  }

  /** Joins the labels of the parts that were added through this handle with another. */
  final void raiseAdded(Label floor) {
    closeGaps();
    Column[] columns = shape.columns();
    for (int i = firstAdded; i < columns.length; i++) {
      if (!floor.canFlowTo(label(columns[i]))) {
        replaceAll(
            Stream.of(columns)
                .map(
                    column ->
                        column.position < firstAdded
                            ? part(column)
                            : part(column).raisedTo(floor)));
        return;
      }
    }
  }

  private void replaceAll(Stream<LabelledPart> parts) {
    Draft result = new Draft(owner());
    parts.forEach(result::append);
    copyFrom(result);
  }

  /** The parts that were added through this handle. */
  final LabelledPart[] added() {
    closeGaps();
    Column[] columns = shape.columns();
    LabelledPart[] added = new LabelledPart[columns.length - firstAdded];
    Arrays.setAll(added, i -> part(columns[firstAdded + i]));
    return added;
  }

  /** Only the owner's own parts count against its limit, since others may be hidden. */
  final void takeRoom(int more, long moreBytes) {
    checkWritable();
    long wanted = (long) addedEarlier() + size() - firstAdded + more;
    owner().checkLimit(Limit.PARTS_PER_EVENT, wanted + inheritedGaps());
    owner().checkBytes(bytes + moreBytes);
    bytes += moreBytes;
  }

  /** How many parts the owner has added to the same event through other handles. */
  int addedEarlier() {
    return 0;
  }

  private void checkWritable() {
    if (writer == null) {
      throw Handle.readOnly("published");
    }
  }

  @Override
  public final Draft event() {
    return this;
  }

  @Override
  public final int revision() {
    return 0;
  }

  @Override
  public final LabelledPart[] shared() {
    return history().publishedParts;
  }

  /** Any thread, once it is published. Its states. */
  public final History history() {
    if (history == null) {
      HISTORY.compareAndSet(this, null, new History(this, toArray()));
    }
    return requireNonNull(history);
  }

  @Override
  public final String toString() {
    return view().toString();
  }
}
