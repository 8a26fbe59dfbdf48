package io.defcon.internal.dispatch;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A deployment, as the hard limit on the backlog sees it. Events refer to this and not to the
 * deployment, which they may outlive. Thread-safe.
 */
public final class Feeder {
  private final boolean essential;
  private final AtomicReference<@Nullable Consumer<String>> onRunaway;
  private volatile boolean discarded;

  /** Takes whether the host has exempted it, and how to fail it with a reason. */
  public Feeder(boolean essential, Consumer<String> onRunaway) {
    this.essential = essential;
    this.onRunaway = new AtomicReference<>(onRunaway);
  }

  /** Takes it up again, when it has been revived. */
  public void attach(Consumer<String> fail) {
    onRunaway.set(fail);
  }

  /** Lets go of a deployment that has ended. */
  public void detach() {
    onRunaway.set(null);
  }

  boolean isEssential() {
    return essential;
  }

  /** Whether its waiting events are to be dropped. */
  boolean isDiscarded() {
    return discarded;
  }

  void failAsRunaway(String reason) {
    discarded = true;
    Consumer<String> fail = onRunaway.getAndSet(null);
    if (fail != null) {
      fail.accept(reason);
    }
  }
}
