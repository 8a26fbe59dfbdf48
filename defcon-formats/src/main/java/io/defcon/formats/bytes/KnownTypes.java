package io.defcon.formats.bytes;

import io.defcon.Unit;
import java.lang.reflect.RecordComponent;
import java.security.CodeSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The records and enums that may be named on the wire. No other class is ever looked up. */
final class KnownTypes {
  private static final Pattern COMMON =
      Pattern.compile(
          "java\\.(?:lang|math|text|time|util)\\.[\\w.$]{1,100}|io\\.defcon\\.[\\w$]{1,100}");

  private static final ClassValue<Boolean> IS_COMMON =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          return type.isEnum() && type.equals(common(type.getName()));
        }
      };

  private static final ClassValue<List<RecordComponent>> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<RecordComponent> computeValue(Class<?> type) {
          return List.of(type.getRecordComponents());
        }
      };

  /** Finding a class takes a search of the class path. Only the names that exist are kept. */
  private static final Map<String, Class<?>> FOUND = new ConcurrentHashMap<>();

  private KnownTypes() {}

  static boolean isKnown(Class<?> type, ValueReferences references) {
    return type.equals(references.shared().get(type.getName())) || IS_COMMON.get(type);
  }

  static List<RecordComponent> components(Class<?> record) {
    return COMPONENTS.get(record);
  }

  static Class<?> record(String name, ValueReferences references) throws WireException {
    Class<?> type = references.shared().get(name);
    if (type == null || !type.isRecord()) {
      throw new WireException("a record is not of a shared type");
    }
    return type;
  }

  static Object constant(String name, String constant, ValueReferences references)
      throws WireException {
    Class<?> type = references.shared().get(name);
    type = type == null ? FOUND.computeIfAbsent(name, KnownTypes::common) : type;
    if (type != null && type.isEnum()) {
      for (Object candidate : type.getEnumConstants()) {
        if (((Enum<?>) candidate).name().equals(constant)) {
          return candidate;
        }
      }
    }
    throw new WireException("a constant is not of a known enum");
  }

  /** One of the JDK's or the API's, not initialised. */
  private static @Nullable Class<?> common(String name) {
    try {
      // A class loader keeps a lock for each name that it is asked for, found or not.
      Class<?> type = null;
      if (COMMON.matcher(name).matches()) {
        if (name.startsWith("java.")) {
          type = Class.forName(name, false, null);
        } else if (Unit.class.getResource("/" + name.replace('.', '/') + ".class") != null) {
          type = Class.forName(name, false, Unit.class.getClassLoader());
        }
      }
      boolean everywhere =
          type != null
              && (type.getClassLoader() == null
                  || Objects.equals(source(type), source(Unit.class)));
      return everywhere ? type : null;
    } catch (ClassNotFoundException e) {
      return null;
    }
  }

  private static @Nullable CodeSource source(Class<?> type) {
    return type.getProtectionDomain().getCodeSource();
  }
}
