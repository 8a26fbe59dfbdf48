package io.defcon.analysis.statics;

import static java.util.Objects.requireNonNull;

import io.defcon.analysis.jdk.HeapReader;
import io.defcon.isolation.internal.policy.Member;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The value of every field and array element that can be reached from some static fields. */
final class StaticState {
  /** The JVM's own machinery, which the calls' use of reflection changes. */
  private static final List<Class<?>> OPAQUE =
      List.of(
          Class.class,
          ClassLoader.class,
          Module.class,
          ModuleLayer.class,
          Thread.class,
          ThreadGroup.class,
          MethodHandle.class,
          MethodType.class,
          VarHandle.class,
          AccessibleObject.class,
          Reference.class,
          ReferenceQueue.class,
          Cleaner.class);

  /** One field or array under the static field {@code root}. */
  private record Reading(
      Field root,
      String what,
      Supplier<@Nullable Object> read,
      boolean byValue,
      @Nullable Object value) {
    boolean hasChanged() {
      Object now = read.get();
      if (byValue) {
        return !Objects.deepEquals(now, value);
      }
      return now instanceof Copy copy ? !copy.isSameAs((Copy) requireNonNull(value)) : now != value;
    }
  }

  /** The elements of an array of objects. */
  private record Copy(List<@Nullable Object> elements) {
    boolean isSameAs(Copy other) {
      return IntStream.range(0, elements.size())
          .allMatch(i -> elements.get(i) == other.elements.get(i));
    }
  }

  private final Predicate<Member> mayChange;
  private final List<Reading> readings = new ArrayList<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Object> open = new ArrayDeque<>();

  /** Reads them. A field that may change is passed over, with all that it holds. */
  StaticState(List<Field> statics, Predicate<Member> mayChange) {
    this.mayChange = mayChange;
    for (Field root : statics) {
      read(root, root, null);
      for (Object next = open.poll(); next != null; next = open.poll()) {
        expand(root, next);
      }
    }
  }

  int size() {
    return readings.size();
  }

  /** For each static field under which something is different now, what that is. */
  SortedMap<String, String> changes() {
    SortedMap<String, String> changes = new TreeMap<>();
    readings.stream()
        .filter(Reading::hasChanged)
        .forEach(reading -> changes.putIfAbsent(name(reading.root), reading.what));
    return changes;
  }

  private void expand(Field root, Object object) {
    if (object instanceof Object[] array) {
      add(root, "an array", () -> new Copy(Arrays.asList(array.clone())), false);
      Stream.of(array).forEach(this::follow);
    } else if (object.getClass().isArray()) {
      add(root, "an array", () -> copyOfPrimitives(object), true);
    } else if (OPAQUE.stream().noneMatch(type -> type.isInstance(object))
        && object.getClass().getModule() == Object.class.getModule()) {
      HeapReader.fields(object.getClass()).forEach(field -> read(root, field, object));
    }
  }

  private void read(Field root, Field field, @Nullable Object holder) {
    if (!mayChange.test(HeapReader.member(field))) {
      boolean primitive = field.getType().isPrimitive();
      add(root, name(field), () -> HeapReader.read(field, holder), primitive);
      follow(primitive ? null : HeapReader.read(field, holder));
    }
  }

  private void add(Field root, String what, Supplier<@Nullable Object> read, boolean byValue) {
    readings.add(new Reading(root, what, read, byValue, read.get()));
  }

  private void follow(@Nullable Object object) {
    if (object != null && seen.add(object)) {
      open.add(object);
    }
  }

  private static Object copyOfPrimitives(Object array) {
    int length = java.lang.reflect.Array.getLength(array);
    Object copy = java.lang.reflect.Array.newInstance(array.getClass().getComponentType(), length);
    System.arraycopy(array, 0, copy, 0, length);
    return copy;
  }

  private static String name(Field field) {
    return field.getDeclaringClass().getName() + "#" + field.getName();
  }
}
