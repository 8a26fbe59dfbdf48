package io.defcon.process.internal.child;

import static java.util.Objects.requireNonNull;

import io.defcon.Event;
import io.defcon.Label;
import io.defcon.Part;
import io.defcon.Privilege;
import io.defcon.Tag;
import io.defcon.formats.bytes.WireException;
import io.defcon.internal.childjvm.TransferAccess;
import io.defcon.internal.transfer.RawParts;
import io.defcon.process.internal.wire.UnitCall;
import io.defcon.process.internal.wire.WireMessage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Passes calls to a unit's real handle on an event. A delivery brings a view of its visible parts,
 * which answers the usual reads.
 */
final class RemoteEvent implements Event {
  /** So many names are searched one by one. */
  private static final int FEW = 32;

  private final RemoteContext owner;
  final long number;
  boolean isOpenDraft;

  /** No fewer than the unit has added. */
  private long added;

  /** Whether no more than {@link #bytes} counts against the limit on size. */
  boolean isSizeKnown = true;

  private long bytes;

  /** Pairs of a name and its value, which is null if reading it needs the parent. */
  private @Nullable Object @Nullable [] view;

  /** Where each name is in a long view, from its first search on. */
  private @Nullable Map<Object, Integer> places;

  /**
   * Which of the first pairs grant privileges when read, as bits. The parent must hear of such a
   * read. A later one that does has no value.
   */
  private long granting;

  /** The names that the unit has added since it last deleted a part. */
  private @Nullable Collection<String> namesAdded;

  private final long epoch;

  private RemoteEvent(RemoteContext owner, long number) {
    this.owner = owner;
    this.number = number;
    this.isOpenDraft = number < 0;
    this.epoch = owner.epoch;
  }

  static RemoteEvent draft(RemoteContext owner) {
    return claimed(owner, owner.nextNumber());
  }

  static RemoteEvent received(RemoteContext owner, WireMessage from) throws WireException {
    RemoteEvent event = claimed(owner, from.take(Long.class));
    int names = from.take(Integer.class);
    event.granting = from.take(Long.class);
    if (names >= 0) {
      @Nullable Object[] pairs = new Object[2 * names];
      Arrays.setAll(pairs, i -> from.next());
      event.view = pairs;
    }
    return event;
  }

  private static RemoteEvent claimed(RemoteContext owner, long number) {
    RemoteEvent event = new RemoteEvent(owner, number);
    if (number != UnitCall.LENT) {
      owner.unit.references.add(number, event);
    }
    return event;
  }

  static RemoteEvent ownedBy(RemoteContext owner, Event event) {
    if (requireNonNull(event, "event") instanceof RemoteEvent remote && remote.owner == owner) {
      return remote;
    }
    throw new IllegalArgumentException(
        "This event belongs to someone else. Use one that this unit or port created or received.");
  }

  @Override
  public Event addPart(String name, Object data) {
    return add(UnitCall.ADD_PART, true, name, TransferAccess.freeze(data));
  }

  @Override
  public Event addPart(String name, long data) {
    return addPart(name, (Object) data);
  }

  @Override
  public Event addPart(String name, double data) {
    return addPart(name, (Object) data);
  }

  @Override
  public Event addPart(String name, char data) {
    return addPart(name, (Object) data);
  }

  @Override
  public Event addPart(Label label, String name, Object data) {
    Object value = TransferAccess.freeze(data);
    return add(UnitCall.ADD_PART, owner.fits(label), name, value, label);
  }

  @Override
  public Event addPart(Label label, String name, long data) {
    return addPart(label, name, (Object) data);
  }

  @Override
  public Event addPart(Label label, String name, double data) {
    return addPart(label, name, (Object) data);
  }

  @Override
  public Event addPart(Label label, String name, char data) {
    return addPart(label, name, (Object) data);
  }

  @Override
  public Event addSecretPart(String name, Object data, Tag... tags) {
    Object value = TransferAccess.freeze(data);
    return add(
        UnitCall.ADD_SECRET_PART, tags.length <= owner.labelRoom, name, value, (Object[]) tags);
  }

  private Event add(UnitCall call, boolean labelFits, String name, Object value, Object... more) {
    Object[] arguments =
        Arrays.copyOf(new Object[] {number, requireNonNull(name, "name"), value}, 3 + more.length);
    System.arraycopy(more, 0, arguments, 3, more.length);
    view = null;
    long total = bytes + name.length() + TransferAccess.bytes(value);
    boolean fits = labelFits && added < owner.maxParts && isSizeKnown && total <= owner.maxBytes;
    owner.calls.call(fits && isOpenDraft, call, arguments);
    added++;
    bytes = total;
    namesAdded = namesAdded == null ? new ArrayList<>() : namesAdded;
    if (namesAdded.size() == FEW && namesAdded instanceof List) {
      namesAdded = new HashSet<>(namesAdded);
    }
    namesAdded.add(name);
    return this;
  }

  @Override
  public Event addVisibleParts(Event from) {
    long source = ownedBy(owner, from).number;
    view = null;
    isSizeKnown = false;
    added += owner.calls.ask(Integer.class, UnitCall.ADD_VISIBLE_PARTS, number, source);
    return this;
  }

  @Override
  public Event delPart(Label label, String name) {
    view = null;
    namesAdded = null;
    owner.calls.call(false, UnitCall.DEL_PART, number, label, requireNonNull(name, "name"));
    return this;
  }

  @Override
  public Event attachPrivilegeToPart(String name, Tag tag, Privilege... privileges) {
    boolean certain =
        isOpenDraft && namesAdded != null && namesAdded.contains(name) && owner.owns(tag);
    owner.calls.call(certain, UnitCall.ATTACH_PRIVILEGES, number, name, tag, List.of(privileges));
    return this;
  }

  @Override
  public List<Part> readPart(String name) {
    return owner.calls.ask(
        UnitCall.READ_PART,
        List.of(number, name),
        results -> {
          List<Part> versions = new ArrayList<>(1);
          while (results.hasNext()) {
            versions.add(
                RawParts.of(
                    name, results.take(Label.class), results.take(Object.class), List.of()));
          }
          return Collections.unmodifiableList(versions);
        });
  }

  @Override
  public List<String> partNames() {
    @Nullable Object[] pairs = currentView();
    if (pairs == null) {
      return owner.calls.ask(
          UnitCall.PART_NAMES,
          List.of(number),
          results -> results.takeAll(String.class).stream().toList());
    }
    return IntStream.range(0, pairs.length / 2)
        .mapToObj(i -> (String) requireNonNull(pairs[2 * i]))
        .toList();
  }

  @Override
  public boolean has(String name) {
    @Nullable Object[] pairs = currentView();
    return pairs == null
        ? owner.calls.ask(Boolean.class, UnitCall.HAS, number, name)
        : find(pairs, name) >= 0;
  }

  @Override
  public <T> T get(String name, Class<T> type) {
    @Nullable Object[] pairs = currentView();
    int place = pairs == null ? -1 : find(pairs, name);
    Object value = pairs == null || place < 0 ? null : pairs[place + 1];
    if (value != null && place / 2 < Long.SIZE && ((granting >>> (place / 2)) & 1) != 0) {
      owner.calls.call(true, UnitCall.GET, number, name);
    }
    return TransferAccess.convert(
        value != null ? value : owner.calls.ask(Object.class, UnitCall.GET, number, name),
        type,
        name);
  }

  @Override
  public String getString(String name) {
    return get(name, String.class);
  }

  @Override
  public long getLong(String name) {
    return get(name, Long.class);
  }

  @Override
  public double getDouble(String name) {
    return get(name, Double.class);
  }

  private @Nullable Object @Nullable [] currentView() {
    return epoch == owner.epoch ? view : null;
  }

  private int find(@Nullable Object[] pairs, String name) {
    if (pairs.length > 2 * FEW) {
      return places(pairs).getOrDefault(requireNonNull(name, "name"), -1);
    }
    for (int i = 0; i < pairs.length; i += 2) {
      if (name.equals(pairs[i])) {
        return i;
      }
    }
    return -1;
  }

  private Map<Object, Integer> places(@Nullable Object[] pairs) {
    if (places == null) {
      Map<Object, Integer> all = new HashMap<>(pairs.length);
      for (int i = 0; i < pairs.length; i += 2) {
        all.put(requireNonNull(pairs[i]), i);
      }
      places = all;
    }
    return places;
  }

  /** Printed here, so that it is under the unit's limits. */
  @Override
  public String toString() {
    return owner.calls.ask(
        UnitCall.VISIBLE_PARTS,
        List.of(number),
        results -> {
          StringJoiner text = new StringJoiner(", ", "Event{", "}");
          while (results.hasNext()) {
            text.add(results.next() + "=" + results.next());
          }
          return text.toString();
        });
  }
}
