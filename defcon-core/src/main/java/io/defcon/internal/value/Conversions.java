package io.defcon.internal.value;

import java.lang.invoke.MethodType;

/** Gives a value as the type that a getter asked for. */
public final class Conversions {
  private Conversions() {}

  /**
   * The value as {@code type}, which may be primitive.
   *
   * @throws ClassCastException if it is something else, or a number that would lose something
   */
  public static <T> T as(Object value, Class<T> type, String name) {
    return type.isInstance(value) ? type.cast(value) : convert(value, type, name);
  }

  @SuppressWarnings("unchecked") // Class.cast refuses the box of a primitive class.
  private static <T> T convert(Object value, Class<T> type, String name) {
    Class<?> boxed = type.isPrimitive() ? MethodType.methodType(type).wrap().returnType() : type;
    if (boxed.isInstance(value)) {
      return (T) value;
    }
    if (value instanceof Character && boxed == String.class) {
      return (T) value.toString();
    }
    String actual = "'" + name + "' is a " + value.getClass().getSimpleName();
    if (value instanceof Number number && Number.class.isAssignableFrom(boxed)) {
      Number converted = Numbers.convert(number, boxed);
      if (converted != null) {
        return (T) converted;
      }
      throw new ClassCastException(
          actual
              + " that no "
              + type.getSimpleName()
              + " holds exactly. Use getDouble, or BigDecimal.class.");
    }
    throw new ClassCastException(
        actual + ", not a " + type.getSimpleName() + ". Ask for its own type.");
  }
}
