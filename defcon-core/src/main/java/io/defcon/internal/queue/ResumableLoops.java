package io.defcon.internal.queue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * The loops over callbacks that a worker is in. They are kept here and not on the stack, so that a
 * new thread can go on with them if a callback gets stuck.
 */
public final class ResumableLoops {
  private final Deque<BooleanSupplier> unfinished = new ArrayDeque<>(2);
  private final BooleanSupplier isWorker;

  public ResumableLoops(BooleanSupplier isWorker) {
    this.isWorker = isWorker;
  }

  public <T> void forEach(List<T> items, Consumer<T> action) {
    if (items.size() == 1) {
      action.accept(items.get(0)); // Nothing would be left to go on with.
      return;
    }
    Iterator<T> rest = items.iterator();
    unfinished.push(
        () -> {
          if (rest.hasNext()) {
            action.accept(rest.next());
          }
          return rest.hasNext();
        });
    finishInnermost();
  }

  public boolean isEmpty() {
    return unfinished.isEmpty();
  }

  public void finishInnermost() {
    BooleanSupplier step = unfinished.element();
    try {
      boolean more = true;
      while (more) {
        more = step.getAsBoolean();
      }
    } finally {
      if (isWorker.getAsBoolean()) {
        unfinished.pop();
      }
    }
  }
}
