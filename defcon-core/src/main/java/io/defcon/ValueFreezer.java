package io.defcon;

import io.defcon.internal.sandbox.UnitLoader;
import io.defcon.internal.value.Components;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides what may be shared between units, and makes it immutable. */
final class ValueFreezer {
  private static final int MAX_DEPTH = 64;

  /** Matched by exact class: a subclass of {@code BigDecimal} could be mutable. */
  private static final Set<Class<?>> SCALARS =
      Set.of(
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigDecimal.class,
          BigInteger.class,
          UUID.class,
          Instant.class,
          Duration.class,
          Period.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetTime.class,
          OffsetDateTime.class,
          ZonedDateTime.class,
          ZoneOffset.class,
          Year.class,
          YearMonth.class,
          MonthDay.class,
          Tag.class,
          Label.class);

  /** A value's levels of nesting, its size, and the outermost objects in it that are unfrozen. */
  record Shape(int height, long size, List<Freezable> unfrozen) {}

  private ValueFreezer() {}

  /** The frozen value that stands for {@code data}. May run the caller's collection code. */
  static Object freeze(@Nullable Object data) {
    return data != null && isScalar(data) ? data : freezeComposite(data);
  }

  private static Object freezeComposite(@Nullable Object data) {
    Object value = copy(data);
    if (value instanceof Freezable freezable) {
      freezable.freeze();
    } else {
      inspect(value).unfrozen().forEach(Freezable::freeze);
    }
    return value;
  }

  static boolean isScalar(Object data) {
    return data instanceof String
        || data instanceof Tag
        || data instanceof Boolean
        || data instanceof Long
        || data instanceof Double
        || SCALARS.contains(data.getClass());
  }

  /** Replaces foreign collections with freezable ones. The only step that runs foreign code. */
  static Object copy(@Nullable Object data) {
    return copy(data, 1, null);
  }

  private static Object copy(
      @Nullable Object data, int depth, @Nullable Map<Object, Object> copied) {
    if (data == null) {
      throw new IllegalArgumentException("null is not a value. Leave the part or entry out.");
    }
    if (data instanceof Freezable || isScalar(data) || data instanceof NeverShared) {
      return data;
    }
    if (data instanceof byte[] bytes) {
      return new FreezableBytes(bytes);
    }
    if (!(data instanceof List || data instanceof Set || data instanceof Map)) {
      return data;
    }
    checkDepth(depth);
    // A collection that is reached by many paths is copied once.
    Map<Object, Object> known = copied == null ? new IdentityHashMap<>(4) : copied;
    Object result = known.get(data);
    if (result == null) {
      result = copyCollection(data, depth + 1, known);
      known.put(data, result);
    }
    return result;
  }

  private static Object copyCollection(Object data, int depth, Map<Object, Object> known) {
    if (data instanceof Map<?, ?> map) {
      Map<Object, Object> result = new FreezableMap<>();
      map.forEach((key, value) -> result.put(copy(key, depth, known), copy(value, depth, known)));
      return result;
    }
    Collection<Object> result = data instanceof List ? new FreezableList<>() : new FreezableSet<>();
    for (Object element : (Collection<?>) data) {
      result.add(copy(element, depth, known));
    }
    return result;
  }

  /** Checks that {@code data} is a value as it stands, and changes nothing. */
  static Shape inspect(Object data) {
    return inspect(data, 1, new ArrayList<>(0), null);
  }

  private static Shape inspect(
      Object data, int depth, List<Freezable> unfrozen, @Nullable Map<Object, Shape> measured) {
    if (data instanceof Freezable freezable) {
      if (!freezable.isFrozen()) {
        unfrozen.add(freezable);
      }
      return new Shape(freezable.nesting.height(), freezable.nesting.size(), unfrozen);
    }
    if (isScalar(data)) {
      return new Shape(0, ValueSize.ofScalar(data), unfrozen);
    }
    checkHostType(data);
    checkDepth(depth);
    Map<Object, Shape> known = measured;
    int tallest = 0;
    long size = ValueSize.SMALL_OBJECT * (1L + Components.count(data));
    for (Object content : Components.contents(data)) {
      if (content == null) {
        throw new IllegalArgumentException(
            data.getClass().getName() + " holds null, which is not a value. Fill every field.");
      } else if (isScalar(content)) {
        size = ValueSize.plus(size, ValueSize.ofScalar(content));
        continue;
      }
      known = known == null ? new IdentityHashMap<>(4) : known;
      Shape inner = known.get(content);
      if (inner == null) {
        inner = inspect(content, depth + 1, unfrozen, known);
        known.put(content, inner);
      }
      tallest = Math.max(tallest, inner.height);
      size = ValueSize.plus(size, inner.size);
    }
    int height = data instanceof Enum && tallest == 0 ? 0 : tallest + 1;
    checkDepth(height);
    return new Shape(height, size, unfrozen);
  }

  private static void checkHostType(Object data) {
    Class<?> type = data.getClass();
    String problem;
    if (data instanceof NeverShared) {
      problem = "it is NeverShared. Send the values that it holds";
    } else if (type.getClassLoader() instanceof UnitLoader) {
      problem =
          "it would carry a unit's code. Use a FreezableMap, or a type that the host passes to Sandbox.Builder.share";
    } else if (data instanceof Record || data instanceof Enum) {
      return;
    } else if (data instanceof ZoneId) {
      problem = "send its id as a String";
    } else if (data instanceof Collection || data instanceof Map || type.isArray()) {
      problem =
          "it can change, and an array or a record's field is not copied. Use FreezableList, FreezableSet, FreezableMap or FreezableBytes";
    } else {
      problem =
          "use a String, a boxed primitive, BigDecimal, BigInteger, UUID, a java.time class such as"
              + " Instant, Tag, Label, a List, Set or Map of these, or a record or enum of the host";
    }
    throw new IllegalArgumentException(type.getTypeName() + " is not a value: " + problem + ".");
  }

  static void checkDepth(int levels) {
    if (levels > MAX_DEPTH) {
      throw new IllegalArgumentException(
          "The value is nested past " + MAX_DEPTH + " levels, or has a cycle. Flatten it.");
    }
  }
}
