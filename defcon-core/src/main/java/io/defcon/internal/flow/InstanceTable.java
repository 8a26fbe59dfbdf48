package io.defcon.internal.flow;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The live instances of one managed subscription, by their labels. None is ever evicted to make
 * room for another: that would tell it of an event at a label that it cannot see.
 *
 * @param <T> what stands for an instance
 */
public final class InstanceTable<T> {
  private final Map<Labels, T> live = new HashMap<>();

  /** The instance at exactly these labels, if there is one. */
  public @Nullable T at(Labels labels) {
    return live.get(labels);
  }

  /** Adds one that is about to start. */
  public void add(Labels labels, T instance) {
    live.put(labels, instance);
  }

  /** Forgets one that has ended. */
  public void remove(Labels labels) {
    live.remove(labels);
  }
}
