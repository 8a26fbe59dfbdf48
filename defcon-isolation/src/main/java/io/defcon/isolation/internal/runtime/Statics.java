package io.defcon.isolation.internal.runtime;

import io.defcon.internal.sandbox.Compartment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The current instance's table of static holders. Generated code calls this. */
public final class Statics {
  private static final Object FAILED = new Object();

  private Statics() {}

  /** What is in a slot: a holder once its class's initialisation has begun. */
  public static @Nullable Object get(int slot) {
    @Nullable Object[] table = UnitServices.current().statics;
    return slot < table.length ? table[slot] : null;
  }

  /** Puts a new holder in its slot, unless that class has already failed for this instance. */
  public static void begin(Object holder, int slot, String className) {
    if (get(slot) != null) {
      throw new NoClassDefFoundError("Could not initialize class " + className);
    }
    put(slot, holder);
  }

  /** Marks a class as failed, and gives the error that the JVM would throw. */
  public static Error failed(Throwable cause, int slot) {
    put(slot, FAILED);
    return cause instanceof Error error ? error : new ExceptionInInitializerError(cause);
  }

  private static void put(int slot, Object value) {
    Compartment unit = UnitServices.current();
    if (slot >= unit.statics.length) {
      unit.statics = Arrays.copyOf(unit.statics, slot + 1);
    }
    unit.statics[slot] = value;
  }
}
