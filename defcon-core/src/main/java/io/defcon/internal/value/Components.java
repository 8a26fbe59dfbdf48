package io.defcon.internal.value;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the fields of the host's records and enums. */
public final class Components {
  private record Component(String name, MethodHandle getter, boolean mayHoldAnything) {}

  private static final MethodType GETTER = MethodType.methodType(Object.class, Object.class);

  private static final ClassValue<List<Component>> OF_CLASS =
      new ClassValue<>() {
        @Override
        protected List<Component> computeValue(Class<?> type) {
          return find(type);
        }
      };

  private Components() {}

  /** What a record or enum constant holds, primitives aside. */
  public static List<@Nullable Object> contents(Object holder) {
    List<@Nullable Object> contents = new ArrayList<>();
    for (Component component : OF_CLASS.get(holder.getClass())) {
      if (component.mayHoldAnything) {
        contents.add(read(component, holder));
      }
    }
    return contents;
  }

  /** How many fields a record has, primitives included. */
  public static int count(Object holder) {
    return OF_CLASS.get(holder.getClass()).size();
  }

  /** One component of a record, or null if it has none of that name. */
  public static @Nullable Object get(Record holder, String name) {
    for (Component component : OF_CLASS.get(holder.getClass())) {
      if (component.name.equals(name)) {
        return read(component, holder);
      }
    }
    return null;
  }

  private static @Nullable Object read(Component component, Object holder) {
    try {
      return component.getter.invokeExact(holder);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalArgumentException("Cannot read " + component.name, e);
    }
  }

  private static List<Component> find(Class<?> type) {
    List<Component> components = new ArrayList<>();
    for (Class<?> c = type; c != Enum.class && c != Record.class; c = c.getSuperclass()) {
      for (Field field : c.getDeclaredFields()) {
        if (Modifier.isStatic(field.getModifiers())) {
          continue;
        }
        if (!Modifier.isFinal(field.getModifiers())) {
          throw new IllegalArgumentException(
              c.getName() + " is not a value: make its field " + field.getName() + " final.");
        }
        // Filters never look into an enum, so a field that is immutable by type need not be open.
        if (c.isRecord() || !isImmutable(field.getType())) {
          components.add(
              new Component(field.getName(), getter(field), !field.getType().isPrimitive()));
        }
      }
    }
    return List.copyOf(components);
  }

  private static boolean isImmutable(Class<?> type) {
    return type.isPrimitive() || type == String.class || type == Duration.class;
  }

  /** Reads the field itself, since an accessor could return a copy of something mutable. */
  private static MethodHandle getter(Field field) {
    Class<?> owner = field.getDeclaringClass();
    try {
      field.setAccessible(true);
      return MethodHandles.lookup().unreflectGetter(field).asType(GETTER);
    } catch (IllegalAccessException | InaccessibleObjectException e) {
      throw new IllegalArgumentException(
          owner.getName()
              + " cannot be checked as a value. Add 'opens "
              + owner.getPackageName()
              + " to io.defcon;' to its module.",
          e);
    }
  }
}
