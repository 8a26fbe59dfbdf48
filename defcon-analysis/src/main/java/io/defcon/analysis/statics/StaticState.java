package io.defcon.analysis.statics;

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
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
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
  private record Reading(Field root, String what, BooleanSupplier unchanged) {}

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
        .filter(reading -> !reading.unchanged.getAsBoolean())
        .forEach(reading -> changes.putIfAbsent(name(reading.root), reading.what));
    return changes;
  }

  private void expand(Field root, Object object) {
    if (object instanceof Object[] array) {
      Object[] before = array.clone();
      watch(root, "an array", () -> Arrays.equals(array, before, (now, old) -> now == old ? 0 : 1));
      Stream.of(array).forEach(this::follow);
    } else if (object.getClass().isArray()) {
      Object before = copyOfPrimitives(object);
      watch(root, "an array", () -> Objects.deepEquals(object, before));
    } else if (OPAQUE.stream().noneMatch(type -> type.isInstance(object))
        && object.getClass().getModule() == Object.class.getModule()) {
      HeapReader.fields(object.getClass()).forEach(field -> read(root, field, object));
    }
  }

  private void read(Field root, Field field, @Nullable Object holder) {
    if (!mayChange.test(HeapReader.member(field))) {
      Object before = HeapReader.read(field, holder);
      if (field.getType().isPrimitive()) {
        watch(root, name(field), () -> Objects.equals(HeapReader.read(field, holder), before));
      } else {
        watch(root, name(field), () -> HeapReader.read(field, holder) == before);
        follow(before);
      }
    }
  }

  private void watch(Field root, String what, BooleanSupplier unchanged) {
    readings.add(new Reading(root, what, unchanged));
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
