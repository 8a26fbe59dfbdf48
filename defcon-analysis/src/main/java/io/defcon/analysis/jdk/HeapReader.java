package io.defcon.analysis.jdk;

import io.defcon.isolation.internal.policy.Member;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the JDK's own objects, by reflection. */
public final class HeapReader {
  private static final ClassValue<List<Field>> INSTANCE_FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          return Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
              .flatMap(each -> Stream.of(each.getDeclaredFields()))
              .filter(field -> !Modifier.isStatic(field.getModifiers()))
              .toList();
        }
      };

  private HeapReader() {}

  /** Opens all of {@code java.base} to this program. */
  public static void open() {
    try {
      Method open = Module.class.getDeclaredMethod("implAddOpensToAllUnnamed", String.class);
      open.setAccessible(true);
      Module base = Object.class.getModule();
      for (String name : base.getPackages()) {
        open.invoke(base, name);
      }
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new IllegalStateException(
          "The JDK's objects cannot be read. Start the analyser with bin/analyse.", e);
    }
  }

  /**
   * A static field's value, once its class is initialised. Throws for one that reflection hides.
   */
  static @Nullable Object read(Member field) throws ReflectiveOperationException {
    return read(
        Class.forName(field.owner().replace('/', '.'), true, null).getDeclaredField(field.name()),
        null);
  }

  /** Whether a class's static initialiser has run. */
  public static boolean isInitialised(Class<?> type) {
    try {
      Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
      Method ask = unsafe.getMethod("shouldBeInitialized", Class.class);
      ask.setAccessible(true);
      return !(Boolean) ask.invoke(read(unsafe.getDeclaredField("theUnsafe"), null), type);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A field's value. */
  public static @Nullable Object read(Field field, @Nullable Object holder) {
    try {
      field.setAccessible(true);
      return field.get(holder);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** An object's fields, the inherited ones included. */
  public static List<Field> fields(Class<?> type) {
    return INSTANCE_FIELDS.get(type);
  }

  /** A field in the JVM's notation. */
  public static Member member(Field field) {
    return new Member(
        field.getDeclaringClass().getName().replace('.', '/'),
        field.getName(),
        field.getType().descriptorString());
  }
}
