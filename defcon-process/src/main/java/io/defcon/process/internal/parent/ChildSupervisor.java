package io.defcon.process.internal.parent;

import static java.util.Objects.requireNonNull;

import io.defcon.internal.childjvm.ExternalJvm;
import io.defcon.internal.childjvm.StandIn;
import io.defcon.internal.childjvm.StandInSupport;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One child JVM after another, for as long as anything is deployed in it. */
public final class ChildSupervisor implements ExternalJvm {
  private final ChildSettings settings;
  private final Set<Object> tenants = new HashSet<>();

  /** Preparations that nobody waits for. One that failed fails the next unit of its jar. */
  private final Map<ClassLoader, CompletableFuture<?>> attempts = new HashMap<>();

  private @Nullable RunningChild child;

  /** Starts nothing yet. */
  public ChildSupervisor(ChildSettings settings) {
    this.settings = settings;
  }

  /** The process, while there is one. */
  public synchronized Optional<ProcessHandle> process() {
    return child == null ? Optional.empty() : child.process.handle();
  }

  @Override
  public synchronized void enter(Object tenant) {
    tenants.add(tenant);
  }

  @Override
  public synchronized void leave(Object tenant) {
    if (tenants.remove(tenant) && tenants.isEmpty() && child != null) {
      child.close();
      child = null;
      attempts.clear();
    }
  }

  @Override
  public void prepare(Class<?> type) {
    await(current().jars.ship(jarOf(type)));
    synchronized (this) {
      attempts.remove(jarOf(type));
    }
  }

  @Override
  public synchronized boolean isPrepared(Class<?> type) {
    CompletableFuture<?> attempt =
        attempts.computeIfAbsent(jarOf(type), jar -> current().jars.ship(jar));
    if (attempt.isDone() && !attempt.isCompletedExceptionally()) {
      attempts.remove(jarOf(type));
      return true;
    }
    return attempt.isCompletedExceptionally();
  }

  @Override
  public StandIn standIn(Class<?> type, StandInSupport anchor) {
    CompletableFuture<?> attempt;
    synchronized (this) {
      attempt = attempts.remove(jarOf(type));
    }
    if (attempt != null) {
      await(attempt);
    }
    return current().admit(type, anchor);
  }

  private synchronized RunningChild current() {
    if (tenants.isEmpty()) {
      throw new IllegalStateException(settings.subject() + " was closed.");
    } else if (child == null || child.process.hasEnded()) {
      child = RunningChild.start(settings);
    }
    return child;
  }

  static ClassLoader jarOf(Class<?> type) {
    return requireNonNull(type.getClassLoader());
  }

  static void await(CompletableFuture<?> task) {
    try {
      task.join();
    } catch (CompletionException e) {
      Throwable cause = requireNonNull(e.getCause());
      throw new IllegalStateException(cause.getMessage(), cause);
    }
  }
}
