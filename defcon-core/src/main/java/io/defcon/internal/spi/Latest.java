package io.defcon.internal.spi;

import org.jspecify.annotations.Nullable;

/**
 * A reference that one thread writes all the time. With the G1 collector, each write into an object
 * of the old generation costs a memory fence. So the reference is kept in a box that is replaced
 * too often to grow old.
 *
 * @param <T> the type of the value
 */
public class Latest<T> {
  private static final int WRITES_PER_BOX = 4_096;

  private static final class Box<T> {
    @Nullable T value;
    int writes;
  }

  private Box<T> box = new Box<>();

  /** The value. Another thread may read it after something else has ordered it with the write. */
  public final @Nullable T get() {
    return box.value;
  }

  /** Sets the value. */
  public final void set(T value) {
    if (++box.writes > WRITES_PER_BOX) {
      box = new Box<>();
    }
    box.value = value;
  }

  /** Lets go of the value. */
  public final void clear() {
    box.value = null;
  }
}
