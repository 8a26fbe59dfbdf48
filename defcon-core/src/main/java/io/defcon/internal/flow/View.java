package io.defcon.internal.flow;

import io.defcon.Label;
import io.defcon.Part;
import io.defcon.internal.filter.Condition;
import io.defcon.internal.value.Conversions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a principal can read of an event. Each read asks {@link #sees} about the part, with the
 * input label of that moment.
 *
 * @param owner who reads
 * @param parts all the parts, seen or not
 * @param endorsers the integrity that its subscription asks for, beyond that of the input label
 */
public record View(Principal owner, EventParts parts, @Nullable Label endorsers) {
  /** Whether a part with this label is visible now. */
  boolean sees(Label label) {
    return owner.sees(label, endorsers);
  }

  /** Whether a condition holds of the parts that can be seen now. */
  public boolean matches(Condition condition) {
    return parts.matches(condition, owner.viewer(endorsers));
  }

  List<LabelledPart> visibleParts() {
    return visible().map(parts::part).toList();
  }

  /** The size of the parts that can be seen now. */
  long bytes() {
    long sum = 0;
    for (Column column : parts.shape.columns()) {
      sum += sees(parts.label(column)) ? parts.bytes(column) : 0;
    }
    return sum;
  }

  /** Gives the values that can be seen now, apart from unboxed numbers. Nothing is granted. */
  public void forEachObject(Consumer<Object> action) {
    for (Column column : parts.shape.columns()) {
      if ((column.form & Shape.KIND) == Shape.OBJECT && sees(parts.label(column))) {
        action.accept(parts.data(column));
      }
    }
  }

  List<Part> readPart(String name) {
    List<Part> versions = new ArrayList<>(1);
    for (Column column = visibleFrom(parts.shape.find(name));
        column != null;
        column = visibleFrom(column.nextVersion())) {
      versions.add(parts.part(takePrivileges(column)));
    }
    return Collections.unmodifiableList(versions);
  }

  List<String> partNames() {
    List<String> names = new ArrayList<>(parts.size());
    boolean distinct = true;
    for (Column column : parts.shape.columns()) {
      if (sees(parts.label(column))) {
        names.add(column.name());
        distinct &= column.newest;
      }
    }
    return Collections.unmodifiableList(
        distinct ? names : new ArrayList<>(new LinkedHashSet<>(names)));
  }

  boolean has(String name) {
    return visibleFrom(parts.shape.find(name)) != null;
  }

  <T> T get(String name, Class<T> type) {
    return Conversions.as(parts.data(only(name)), type, name);
  }

  long getLong(String name) {
    Column column = only(name);
    return (column.form & Shape.KIND) == Shape.LONG
        ? parts.number(column.slot)
        : Conversions.as(parts.data(column), Long.class, name);
  }

  double getDouble(String name) {
    Column column = only(name);
    return (column.form & Shape.KIND) == Shape.DOUBLE
        ? Double.longBitsToDouble(parts.number(column.slot))
        : Conversions.as(parts.data(column), Double.class, name);
  }

  /** The one visible part of this name, whose privileges are taken. */
  @SuppressWarnings("ReferenceEquality")
  private Column only(String name) {
    Column oldest = parts.shape.find(name);
    Column found =
        oldest != null && oldest.newest && sees(parts.label(oldest))
            ? takePrivileges(oldest)
            : onlyAmong(oldest, name);
    if (found.name != name) {
      owner.expectAliases();
    }
    return found;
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
    while (column != null && !sees(parts.label(column))) {
      column = column.nextVersion();
    }
    return column;
  }

  private Stream<Column> visible() {
    return Stream.of(parts.shape.columns()).filter(column -> sees(parts.label(column)));
  }

  private Column takePrivileges(Column column) {
    CarriedPrivilege carried = parts.carried(column.position);
    if (carried != null) {
      owner.grantAll(carried);
    }
    return column;
  }

  @Override
  public String toString() {
    return visible()
        .map(column -> column.name + "=" + parts.data(column))
        .collect(Collectors.joining(", ", "Event{", "}"));
  }
}
