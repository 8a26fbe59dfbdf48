package io.defcon.internal.spi;

import org.jspecify.annotations.Nullable;

/** A thread of a runtime. It finds its current unit by a field, where others need a look-up. */
public final class UnitThread extends Thread {
  /** Where one thread keeps its current unit. */
  public static final class Slot {
    public @Nullable Compartment current;
  }

  private static final ThreadLocal<Slot> OTHER_THREADS = ThreadLocal.withInitial(Slot::new);

  private final Slot slot = new Slot();
  private final Object runtime;

  /** Makes a daemon thread that belongs to {@code runtime}. */
  public UnitThread(Object runtime, String name, Runnable body) {
    super(null, body, name, 0, false);
    this.runtime = runtime;
    setDaemon(true);
  }

  /** The calling thread's slot. */
  public static Slot slot() {
    return currentThread() instanceof UnitThread thread ? thread.slot : OTHER_THREADS.get();
  }

  /** Whether the calling thread belongs to {@code runtime}. */
  public static boolean belongsTo(Object runtime) {
    return currentThread() instanceof UnitThread thread && thread.runtime == runtime;
  }
}
