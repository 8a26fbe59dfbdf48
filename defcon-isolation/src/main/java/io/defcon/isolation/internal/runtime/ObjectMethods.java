package io.defcon.isolation.internal.runtime;

import io.defcon.Freezable;
import io.defcon.internal.sandbox.UnitLoader;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.text.AttributedCharacterIterator;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Formatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hashes and prints objects for a unit. Woven code calls this.
 *
 * <p>The JDK's own {@code hashCode} and {@code toString} would show the JVM's identity hash of an
 * array or the like, however deep in a container, and the number in a lambda's class name. Both
 * come from counters that units share. So the JDK's containers are gone through here, as their
 * contracts say, and identity hashes are the unit's own.
 */
public final class ObjectMethods {
  private static final int HASH_FACTOR = 31;

  /** The number of a lambda's class, and the hash that the JVM's messages give for a loader. */
  private static final Pattern NUMBERS =
      Pattern.compile(
          "(?<=\\$\\$Lambda)(\\$\\d+)?/0x\\p{XDigit}+|(?<='defcon-\\w{1,9}') @[0-9a-f]+");

  /** The JDK's classes, other than containers, that print objects which they hold. */
  private static final Pattern QUOTING =
      Pattern.compile(
          "java\\.(text\\.Annotation|time\\.(Clock.*|format\\.DateTimeFormatter)|util\\.(EventObject|Random.*|stream\\..*))");

  /** After the name of an array, a lambda or a class that is no unit's. */
  private static final Pattern IDENTITY =
      Pattern.compile(
          "(;|\\[[ZBCSIJFD]|\\$\\$Lambda|(?:java|sun|jdk|io\\.defcon)\\.[\\w.$]{1,200})@[0-9a-f]+");

  private static final Class<?> REVERSED =
      Collections.reverseOrder(String.CASE_INSENSITIVE_ORDER).getClass();

  /** Whose code a class has for one of the two methods. */
  private enum Source {
    /** It is a unit's, or shows only the object's own value. */
    SAFE,
    IDENTITY,
    /** It calls the same method of what the object holds. */
    CONTENTS,
    /** It may name a lambda's class. */
    NAME,
    /** It prints objects that cannot be reached from here. */
    QUOTES
  }

  private record Sources(Source hash, Source text) {}

  private static final ClassValue<Sources> SOURCES =
      new ClassValue<>() {
        @Override
        protected Sources computeValue(Class<?> type) {
          return new Sources(sourceOf(type, "hashCode"), sourceOf(type, "toString"));
        }
      };

  private ObjectMethods() {}

  private static Source sourceOf(Class<?> type, String method) {
    boolean prints = method.equals("toString");
    if (prints && (Throwable.class.isAssignableFrom(type) || type == Class.class)) {
      return Source.NAME;
    } else if (Enum.class.isAssignableFrom(type)) {
      return prints ? Source.SAFE : Source.IDENTITY;
    } else if (type.getClassLoader() instanceof UnitLoader) {
      // Each class of a jar is given methods of its own, but a lambda's is the JVM's work.
      return type.isHidden() || type.isArray() ? Source.IDENTITY : Source.SAFE;
    }
    try {
      return declared(type, type.getMethod(method), prints);
    } catch (NoSuchMethodException | NoClassDefFoundError e) {
      return Source.IDENTITY;
    }
  }

  private static boolean isContainer(Class<?> type) {
    return Stream.of(
            Collection.class,
            Map.class,
            Map.Entry.class,
            Optional.class,
            AtomicReference.class,
            AtomicReferenceArray.class)
        .anyMatch(kind -> kind.isAssignableFrom(type));
  }

  private static Source declared(Class<?> type, Method found, boolean prints) {
    Class<?> owner = found.getDeclaringClass();
    boolean hashesIdentity =
        owner == Character.Subset.class
            || owner == AttributedCharacterIterator.Attribute.class
            || (Collection.class.isAssignableFrom(type)
                && !List.class.isAssignableFrom(type)
                && !Set.class.isAssignableFrom(type));
    if ((TableCopies.include(owner) && !type.isRecord())
        || (prints && Freezable.class.isAssignableFrom(type))) {
      return Source.SAFE;
    } else if (owner == Object.class
        || (!prints && hashesIdentity)
        || (type.isRecord() && type.getClassLoader() == null)) {
      return Source.IDENTITY;
    } else if (prints && QUOTING.matcher(owner.getName()).matches()) {
      return Source.QUOTES;
    } else if (type == (prints ? Formatter.class : REVERSED)) {
      return Source.CONTENTS;
    }
    // The methods that a compiler writes for a record are final, and those of its author rarely.
    boolean generated = type.isRecord() && Modifier.isFinal(found.getModifiers());
    return generated || isContainer(type) ? Source.CONTENTS : Source.SAFE;
  }

  /** What stands in for {@link Object#hashCode}. */
  public static int hash(Object object) {
    if (object instanceof String || object instanceof Long || object instanceof Integer) {
      return object.hashCode();
    }
    return switch (SOURCES.get(object.getClass()).hash) {
      case IDENTITY -> Identities.identityHash(object);
      case CONTENTS -> hashOfContents(object);
      default -> object.hashCode();
    };
  }

  /** What stands in for {@link java.util.Objects#hashCode}. */
  public static int hashOrZero(@Nullable Object object) {
    return object == null ? 0 : hash(object);
  }

  /** What the JDK's own {@code hashCode} of a container would give. */
  public static int hashOfContents(Object container) {
    CallbackMeter.check();
    if (container.getClass() == REVERSED) {
      return hash(((Comparator<?>) container).reversed()) ^ Integer.MIN_VALUE;
    } else if (container instanceof Map.Entry<?, ?> entry) {
      return hashOrZero(entry.getKey()) ^ hashOrZero(entry.getValue());
    } else if (container instanceof Optional<?> optional) {
      return hashOrZero(optional.orElse(null));
    } else if (container instanceof Record record && !(container instanceof Collection)) {
      return fold(0, HASH_FACTOR, RecordValues.of(record));
    } else if (container instanceof Map<?, ?> map) {
      return fold(0, 1, map.entrySet());
    }
    return container instanceof List<?> list
        ? fold(1, HASH_FACTOR, list)
        : fold(0, 1, (Collection<?>) container);
  }

  private static int fold(int start, int factor, Collection<?> members) {
    int hash = start;
    for (Object member : members) {
      hash = factor * hash + hashOrZero(member);
    }
    return hash;
  }

  /** What stands in for {@link Object#toString}. */
  public static String text(Object object) {
    return switch (SOURCES.get(object.getClass()).text) {
      case IDENTITY ->
          withoutNumbers(object.getClass().getName()) + "@" + Integer.toHexString(hash(object));
      case CONTENTS -> textOfContents(object);
      case NAME -> withoutNumbers(object.toString());
      case QUOTES -> withoutHashes(object.toString());
      case SAFE -> object.toString();
    };
  }

  /** What the JDK's own {@code toString} of a container would give. */
  public static String textOfContents(Object container) {
    CallbackMeter.check();
    if (container instanceof Collection<?> members) {
      StringJoiner text = new StringJoiner(", ", "[", "]");
      for (Object member : members) {
        text.add(within(container, member, "(this Collection)"));
      }
      return text.toString();
    } else if (container instanceof Map<?, ?> map) {
      StringJoiner text = new StringJoiner(", ", "{", "}");
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        text.add(
            within(map, entry.getKey(), "(this Map)")
                + "="
                + within(map, entry.getValue(), "(this Map)"));
      }
      return text.toString();
    } else if (container instanceof Map.Entry<?, ?> entry) {
      return textOrNull(entry.getKey()) + "=" + textOrNull(entry.getValue());
    } else if (container instanceof Optional<?> optional) {
      return optional.isEmpty() ? optional.toString() : "Optional[" + text(optional.get()) + "]";
    } else if (container instanceof Formatter formatter) {
      return text(formatter.out());
    } else if (container instanceof AtomicReference<?> reference) {
      return textOrNull(reference.get());
    } else if (container instanceof AtomicReferenceArray<?> array) {
      return textOfContents(IntStream.range(0, array.length()).mapToObj(array::get).toList());
    }
    return RecordValues.text((Record) container, ObjectMethods::textOrNull);
  }

  @SuppressWarnings("ReferenceEquality") // As the JDK does it.
  private static String within(Object container, @Nullable Object member, String itself) {
    return member == container ? itself : textOrNull(member);
  }

  private static String textOrNull(@Nullable Object object) {
    return object == null ? "null" : String.valueOf(text(object));
  }

  /** A class's name or an exception's message, without what shows the JVM's counters. */
  public static @Nullable String scrubbed(@Nullable String text) {
    return text == null ? null : withoutNumbers(text);
  }

  @SuppressWarnings("NullAway") // A unit's own toString may give null, which is passed on.
  private static String withoutNumbers(String text) {
    if (text == null) {
      return null;
    }
    return TableCopies.withOriginalNames(
        text.contains("$$Lambda") || text.contains("' @")
            ? NUMBERS.matcher(text).replaceAll("")
            : text);
  }

  /** Text for people, without anything that could be an identity hash. */
  public static String withoutHashes(String text) {
    return IDENTITY.matcher(withoutNumbers(text)).replaceAll("$1");
  }

  /** Whether the object's own {@code hashCode} can be left to the JDK to call. */
  static boolean hashesSafely(Object object) {
    return object instanceof String || SOURCES.get(object.getClass()).hash == Source.SAFE;
  }

  /** The same for its {@code toString}. */
  static boolean printsSafely(Object object) {
    return object instanceof String || SOURCES.get(object.getClass()).text == Source.SAFE;
  }
}
