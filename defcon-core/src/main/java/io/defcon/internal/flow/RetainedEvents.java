package io.defcon.internal.flow;

import io.defcon.Label;
import io.defcon.Tag;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.filter.Relation;
import io.defcon.internal.filter.Requirement;
import io.defcon.internal.filter.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The events that one rule retains, and which of them a late subscriber gets.
 *
 * <p>That must depend on nothing that the subscriber cannot see. So whether an event is kept, and
 * under which key, is judged at the label of its key part, and only those who can see that part get
 * it. Of the events under one key they get the latest for each set of labels <em>that they
 * see</em>: if hidden parts counted, an old event's return would show that the new one had one.
 *
 * @param <T> what is kept for each event
 */
public final class RetainedEvents<T> {
  private record Key(Object value, Label label) {}

  /** The events under one key, by their parts' labels and by their age. */
  private final class Row {
    final Map<LabelSet, Entry> byLabels = new HashMap<>(2);
    final NavigableMap<Long, Entry> byAge = new TreeMap<>();
  }

  /**
   * The labels of an event's parts. One with many keys is hashed and compared once, not for each.
   */
  private static final class LabelSet {
    private final int hash;
    private Set<Label> labels;

    LabelSet(Set<Label> labels) {
      this.labels = labels;
      this.hash = labels.hashCode();
    }

    @Override
    public boolean equals(@Nullable Object other) {
      if (other instanceof LabelSet set && hash == set.hash && labels.equals(set.labels)) {
        labels = set.labels; // The next comparison is of pointers.
        return true;
      }
      return false;
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  /** What the entries of one event share. */
  private final class EventKeys {
    final LabelSet labels;

    /** All that it has under the key's name. */
    final List<Object> values;

    final List<Entry> entries = new ArrayList<>(1);

    /** How many of those have not been replaced. */
    int live;

    EventKeys(Set<Label> labels, List<Object> values) {
      this.labels = new LabelSet(labels);
      this.values = values;
    }
  }

  /** One event under one key. */
  public final class Entry {
    public final T event;
    private final Key key;
    private final EventKeys keys;
    private final Row row;
    private final long serial = ++serials;

    private Entry(T event, Key key, EventKeys keys, Row row) {
      this.event = event;
      this.key = key;
      this.keys = keys;
      this.row = row;
    }

    /** Whether a subscriber at this label is to be offered it. */
    public boolean isCurrentFor(Label viewer) {
      if (!key.label.canFlowTo(viewer)) {
        return false;
      } else if (row.byAge.lastKey() == serial) {
        return true;
      }
      Set<Label> seen = seenAt(viewer);
      for (Entry later : row.byAge.tailMap(serial, false).values()) {
        if (later.seenAt(viewer).equals(seen)) {
          return false;
        }
      }
      return true;
    }

    private Set<Label> seenAt(Label viewer) {
      return keys.labels.labels.stream()
          .filter(label -> label.canFlowTo(viewer))
          .collect(Collectors.toSet());
    }
  }

  private final Condition condition;
  private final String keyName;
  private final Set<String> names = new HashSet<>();
  private final Set<Tag> endorsers;
  private final Map<Key, Row> rows = new HashMap<>();

  /** By every value that an event has under the key's name, whether or not it is kept under it. */
  private final Map<Object, Set<EventKeys>> byValue = new HashMap<>();

  private int room;
  private long serials;

  /** Takes the rule, and how many events it may keep. */
  public RetainedEvents(Condition condition, String keyName, Set<Tag> endorsers, int room) {
    this.condition = condition;
    this.keyName = keyName;
    this.endorsers = endorsers;
    this.room = room;
    names.add(keyName);
    condition.forEachPath(path -> Collections.addAll(names, path.whole(), path.head()));
  }

  /**
   * Keeps a published event under each of its keys that the rule covers. False if one did not fit.
   */
  public boolean keep(EventParts published, T event) {
    LabelledPart[] parts = published.shared();
    Predicate<Label> matches = matcher(published);
    EventKeys keys = null;
    boolean fitted = true;
    for (LabelledPart part : parts) {
      Object value = part.name().equals(keyName) ? Relation.key(part.data()) : null;
      if (value != null
          && part.label().integrity().containsAll(endorsers)
          && matches.test(part.label())) {
        keys = keys == null ? describe(parts) : keys;
        fitted &= put(new Key(value, part.label()), keys, event);
      }
    }
    return fitted;
  }

  /** Whether the event matches at the label of one of its key parts. */
  private Predicate<Label> matcher(EventParts published) {
    Column oldest = published.shape instanceof WideShape ? published.shape.find(keyName) : null;
    if (oldest == null || oldest.newest) {
      return label -> published.matches(condition, label);
    }
    UnaryOperator<Label> secrecyOf = label -> Label.of(label.secrecy(), Set.of());
    EventExcerpts excerpts = new EventExcerpts(published, names, secrecyOf);
    Map<Label, Boolean> known = new HashMap<>();
    return label ->
        known.computeIfAbsent(
            label, viewer -> excerpts.at(secrecyOf.apply(viewer)).matches(condition, viewer));
  }

  /**
   * Another with what a function makes of each event, unless that is null. It changes apart from
   * this one.
   */
  public RetainedEvents<T> copy(Function<T, @Nullable T> change) {
    RetainedEvents<T> copy = new RetainedEvents<>(condition, keyName, endorsers, Integer.MAX_VALUE);
    Map<EventKeys, EventKeys> copies = new HashMap<>();
    int left = room;
    for (Entry entry : all().toList()) {
      T event = change.apply(entry.event);
      if (event == null) {
        left++;
      } else {
        EventKeys keys =
            copies.computeIfAbsent(
                entry.keys, own -> copy.new EventKeys(own.labels.labels, own.values));
        copy.put(entry.key, keys, event);
      }
    }
    copy.room = left;
    return copy;
  }

  private EventKeys describe(LabelledPart[] parts) {
    return new EventKeys(
        Stream.of(parts).map(LabelledPart::label).collect(Collectors.toUnmodifiableSet()),
        Stream.of(parts)
            .filter(part -> part.name().equals(keyName))
            .flatMap(part -> Stream.ofNullable(Relation.key(part.data())))
            .toList());
  }

  private boolean put(Key key, EventKeys keys, T event) {
    Row row = rows.get(key);
    row = row == null ? new Row() : row;
    Entry old = row.byLabels.get(keys.labels);
    if (old != null && old.keys.equals(keys)) {
      return true; // It has this key twice.
    } else if (old != null) {
      row.byAge.remove(old.serial);
      if (--old.keys.live == 0) {
        forget(old.keys);
      }
    } else if (room == 0) {
      return false;
    } else {
      room--;
    }
    Entry entry = new Entry(event, key, keys, row);
    keys.entries.add(entry);
    if (keys.live++ == 0) {
      for (Object value : keys.values) {
        byValue.computeIfAbsent(value, same -> new HashSet<>(2)).add(keys);
      }
    }
    row.byLabels.put(keys.labels, entry);
    row.byAge.put(entry.serial, entry);
    rows.put(key, row);
    return true;
  }

  private void forget(EventKeys old) {
    for (Object value : old.values) {
      byValue.computeIfPresent(value, (same, all) -> all.remove(old) && all.isEmpty() ? null : all);
    }
  }

  /** All that could match a filter, in no order and perhaps twice. Few, if it fixes the key. */
  public Stream<Entry> candidatesFor(Condition filter) {
    List<Object> wanted = new ArrayList<>();
    for (List<Requirement> route : Requirement.routes(filter)) {
      Optional<Object> value =
          route.stream()
              // A dotted name can also mean an entry of a map.
              .filter(need -> need.path().whole().equals(keyName) && !keyName.contains("."))
              .flatMap(need -> Stream.ofNullable(need.key()))
              .filter(key -> !(key instanceof Span))
              .findFirst();
      if (value.isEmpty()) {
        return all();
      }
      wanted.add(value.get());
    }
    return wanted.stream()
        .flatMap(value -> byValue.getOrDefault(value, Set.of()).stream())
        .flatMap(keys -> keys.entries.stream())
        .filter(entry -> entry.row.byAge.containsKey(entry.serial));
  }

  private Stream<Entry> all() {
    return rows.values().stream().flatMap(row -> row.byAge.values().stream());
  }
}
