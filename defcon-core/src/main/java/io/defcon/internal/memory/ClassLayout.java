package io.defcon.internal.memory;

import io.defcon.internal.sandbox.UnitLoader;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** How big the objects of one class are, and how to reach what they hold. */
final class ClassLayout {
  static final int HEADER_BYTES = 16;
  static final int REFERENCE_BYTES = 4;

  /** Of an object whose fields cannot be read. */
  private static final int UNKNOWN_BYTES = 40;

  /** The JDK's containers that hold their members themselves. Its other ones are nested classes. */
  private static final Pattern STORES =
      Pattern.compile(
          "[\\w.]+|java\\.util\\.(Arrays\\$ArrayList|ImmutableCollections\\$(List|Set|Map)\\w+)");

  private static final ClassValue<ClassLayout> ALL =
      new ClassValue<>() {
        @Override
        protected ClassLayout computeValue(Class<?> type) {
          return new ClassLayout(type);
        }
      };

  /** For an array, those of each element. */
  final int bytes;

  /** The references that a unit's classes declare. */
  final List<Field> fields = new ArrayList<>();

  /** Whether it is or extends a class that is no unit's, and that may hold more. */
  final boolean foreign;

  /**
   * Whether, as a container that is no unit's, it only shows what another holds or works it out.
   */
  final boolean isView;

  private ClassLayout(Class<?> type) {
    int sum = HEADER_BYTES;
    Class<?> each = type;
    for (; !type.isArray() && isOpen(each); each = each.getSuperclass()) {
      sum += addFields(each);
    }
    isView = each == type && !STORES.matcher(type.getName()).matches();
    foreign = each == type || (each != Object.class && !Modifier.isAbstract(each.getModifiers()));
    bytes = type.isArray() ? sizeOf(type.getComponentType()) : each == type ? UNKNOWN_BYTES : sum;
  }

  static ClassLayout of(Class<?> type) {
    return ALL.get(type);
  }

  /** The host's records are values. Its other classes could lead anywhere. */
  private static boolean isOpen(Class<?> type) {
    return type.getClassLoader() instanceof UnitLoader
        || (type.isRecord()
            && type.getClassLoader() != null
            && !type.getName().startsWith("io.defcon.internal."));
  }

  private int addFields(Class<?> type) {
    int sum = 0;
    try {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          sum += sizeOf(field.getType());
          if (!field.getType().isPrimitive() && field.trySetAccessible()) {
            fields.add(field);
          }
        }
      }
    } catch (NoClassDefFoundError e) {
      return UNKNOWN_BYTES; // A library's field is of a class that it has left out.
    }
    return sum;
  }

  private static int sizeOf(Class<?> type) {
    if (type == long.class || type == double.class) {
      return Long.BYTES;
    } else if (type == short.class || type == char.class) {
      return Short.BYTES;
    }
    return type == byte.class || type == boolean.class ? 1 : REFERENCE_BYTES;
  }
}
