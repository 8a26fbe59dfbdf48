package io.defcon.isolation.tables;

import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the JDK's {@code Unsafe} in the copy of {@code ConcurrentHashMap}. An instance
 * runs on one thread at a time, so plain reads and writes will do. An offset is an array's index,
 * or a field's place in a list.
 */
public final class PlainAccess {
  private static final PlainAccess ONE = new PlainAccess();
  private static final List<Field> FIELDS = new CopyOnWriteArrayList<>();

  private PlainAccess() {}

  public static PlainAccess getUnsafe() {
    return ONE;
  }

  public long objectFieldOffset(Class<?> owner, String name) throws NoSuchFieldException {
    Field field = owner.getDeclaredField(name);
    field.setAccessible(true);
    FIELDS.add(field);
    return FIELDS.indexOf(field);
  }

  public int arrayIndexScale(Class<?> array) {
    return 1;
  }

  public @Nullable Object getReferenceAcquire(Object array, long index) {
    return ((Object[]) array)[(int) index];
  }

  public void putReferenceRelease(Object array, long index, @Nullable Object value) {
    ((@Nullable Object[]) array)[(int) index] = value;
  }

  @SuppressWarnings("ReferenceEquality")
  public boolean compareAndSetReference(
      Object owner, long offset, @Nullable Object expected, @Nullable Object value)
      throws IllegalAccessException {
    Field field = owner instanceof Object[] ? null : FIELDS.get((int) offset);
    if ((field == null ? getReferenceAcquire(owner, offset) : field.get(owner)) != expected) {
      return false;
    } else if (field == null) {
      putReferenceRelease(owner, offset, value);
    } else {
      field.set(owner, value);
    }
    return true;
  }

  public boolean compareAndSetInt(Object owner, long offset, int expected, int value)
      throws IllegalAccessException {
    Field field = FIELDS.get((int) offset);
    boolean same = field.getInt(owner) == expected;
    if (same) {
      field.setInt(owner, value);
    }
    return same;
  }

  public boolean compareAndSetLong(Object owner, long offset, long expected, long value)
      throws IllegalAccessException {
    Field field = FIELDS.get((int) offset);
    boolean same = field.getLong(owner) == expected;
    if (same) {
      field.setLong(owner, value);
    }
    return same;
  }

  public int getAndAddInt(Object owner, long offset, int more) throws IllegalAccessException {
    Field field = FIELDS.get((int) offset);
    int old = field.getInt(owner);
    field.setInt(owner, old + more);
    return old;
  }
}
