package io.defcon.internal.unit;

import static java.util.Objects.requireNonNull;

import io.defcon.Unit;
import io.defcon.host.Snapshot;
import io.defcon.internal.apidata.SpecData;
import io.defcon.internal.flow.SavedState;
import io.defcon.internal.sandbox.UnitLoader;
import io.defcon.internal.watchdog.Watchdog;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The unit classes and gates that the host offers, and the check on any class that a spec names.
 */
public final class UnitCatalog {
  private static final ClassValue<Constructor<?>> CONSTRUCTORS =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          return findConstructor(type);
        }
      };

  /** A class, and perhaps the snapshot that its units start from. */
  record Entry(Class<?> type, @Nullable SavedState warm) {}

  /** What units may call. */
  public final Gates gates = new Gates();

  private final Map<String, Entry> offered = new ConcurrentHashMap<>();

  /** Offers a class to all units. */
  public synchronized void offer(String name, Class<?> type, @Nullable Snapshot from) {
    CONSTRUCTORS.get(type);
    Entry earlier = offered.get(name);
    if (earlier != null && earlier.type != type) {
      throw new IllegalArgumentException(
          "'" + name + "' already stands for " + earlier.type.getName() + ". Choose another name.");
    }
    offered.put(name, new Entry(type, from == null ? null : SavedState.of(from)));
  }

  /** The class that a spec names, if a unit can be made of it. */
  Entry resolve(SpecData<?, ?, ?, ?> spec) {
    Entry entry = spec.type != null ? new Entry(spec.type, null) : offered.get(spec.offered);
    if (entry == null) {
      throw new IllegalArgumentException(
          "No unit class is offered as '" + spec.offered + "'. The host must offer it first.");
    }
    CONSTRUCTORS.get(entry.type);
    return entry;
  }

  static boolean isSandboxed(Class<?> type) {
    return type.getClassLoader() instanceof UnitLoader;
  }

  /** Runs the unit's constructor, so call it as a callback. */
  public static Unit construct(Class<?> type) throws Throwable {
    Class<?> actual =
        type.getClassLoader() instanceof UnitLoader jar ? jar.classForNewInstance(type) : type;
    try {
      return (Unit) CONSTRUCTORS.get(actual).newInstance();
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private static Constructor<?> findConstructor(Class<?> type) {
    if (!Unit.class.isAssignableFrom(type) || Modifier.isAbstract(type.getModifiers())) {
      throw new IllegalArgumentException(
          type.getName() + " cannot be a unit. Name a concrete class that implements Unit.");
    }
    if (isSandboxed(type)) {
      Watchdog.prepare();
    }
    try {
      Constructor<?> constructor = type.getConstructor();
      if (!constructor.trySetAccessible()) {
        throw new IllegalArgumentException(
            type.getName()
                + " is out of reach. Make it public and export its package to io.defcon.");
      }
      return constructor;
    } catch (NoSuchMethodException e) {
      throw new IllegalArgumentException(
          type.getName()
              + " needs a public constructor without arguments, and must be static if it is"
              + " nested. Pass values with UnitSpec.config.",
          e);
    }
  }
}
